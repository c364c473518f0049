import process from "node:process";
import { cancel, confirm, intro, isCancel, log, multiselect, select } from "@clack/prompts";
import type { Offer } from "../../analysis/adopt/offers.ts";
import type { Answers } from "../../analysis/install/init/plan.ts";
import type { Proposal } from "../../analysis/install/init/proposal.ts";
import { shortPath } from "../../host/paths.ts";
import { agents as allAgents } from "../../knowledge/agents/all.ts";
import type { RuleDraft } from "../../knowledge/policy/draft.ts";
import type { Policy } from "../../knowledge/policy/policy.ts";
import { effectsToToml } from "../../knowledge/policy/to-toml.ts";
import { plural, shortened } from "../../syntax/formats/wording.ts";
import type { Weighed } from "../adopt/evidence.ts";
import { DOUBTS } from "../report/adopt.ts";
import { printableLine } from "../report/terminal.ts";

const MAX_LABEL = 120;

function leave(): never {
  cancel("Nothing was written.");
  process.exit(1);
}

async function answered<T>(question: Promise<T>): Promise<Exclude<T, symbol>> {
  const answer = await question;
  return isCancel(answer) ? leave() : (answer as Exclude<T, symbol>);
}

const labelOf = ({ say }: RuleDraft): string => printableLine(shortened(say.replace(/\.$/, ""), MAX_LABEL));

async function chooseRules(message: string, offers: readonly Offer[], root: string): Promise<RuleDraft[]> {
  if (offers.length === 0) return [];
  const options = offers.map(({ rule, from }, value) => ({
    value,
    label: labelOf(rule),
    // A ticked option keeps its hint on screen, so only those that start unticked have one.
    hint: from && printableLine(`${shortPath(from.file, root)}:${from.line}: ${effectsToToml(rule)}`),
  }));
  const initialValues = offers.flatMap(({ from, isOptional }, index) => (from || isOptional ? [] : index));
  const chosen = await answered(multiselect({ message, options, initialValues, required: false }));
  return offers.filter((_, index) => chosen.includes(index)).map(({ rule }) => rule);
}

/** Most people take them all, and the list would fill the screen twice: as a question and as its answer. */
export async function chooseStock(offers: readonly Offer[], root: string, isExpected: boolean): Promise<RuleDraft[]> {
  if (offers.length === 0) return [];
  const usual = offers.filter(({ isOptional }) => !isOptional).map(({ rule }) => rule);
  const options = [
    {
      value: "all",
      label: `All ${plural(usual.length, "stock rule")}`,
      hint: "no force-push, no reading .env, ask before deploying, …",
    },
    { value: "some", label: "Show them, and let me choose" },
    { value: "none", label: "None" },
  ];
  const message = "Which rules against the usual disasters?";
  const choice = await answered(select({ message, options, initialValue: isExpected ? "all" : "none" }));
  if (choice === "some") return chooseRules("Which rules should hold?", offers, root);
  return choice === "all" ? usual : [];
}

export const chooseOwnRules = (offers: readonly Offer[], root: string): Promise<RuleDraft[]> =>
  chooseRules("Your own files also say this. Which should be locked too?", offers, root);

/** Their evidence has just been printed. */
export async function chooseProposals(proposals: readonly Weighed[], ticked: readonly Weighed[]): Promise<RuleDraft[]> {
  const options = proposals.map(({ rule, doubt }, value) => ({
    value,
    label: labelOf(rule),
    hint: doubt && DOUBTS[doubt],
  }));
  const initialValues = ticked.map((one) => proposals.indexOf(one));
  const message = "Which should be locked?";
  const chosen = await answered(multiselect({ message, options, initialValues, required: false }));
  return proposals.filter((_, index) => chosen.includes(index)).map(({ rule }) => rule);
}

export async function askAbout({ agents, offers }: Proposal, root: string, mode: Policy["mode"]): Promise<Answers> {
  intro("cerrojo init");
  const names = await answered(
    multiselect({
      message: "Which agents work here?",
      options: allAgents.map(({ name, title }) => ({ value: name, label: title })),
      initialValues: agents.map(({ name }) => name),
    }),
  );
  const stock = await chooseStock(
    offers.filter(({ from }) => !from),
    root,
    true,
  );
  const own = await chooseOwnRules(
    offers.filter(({ from }) => from),
    root,
  );
  const options = [
    { value: "enforce" as const, label: "Refuse it" },
    { value: "watch" as const, label: "Only log it, for now", hint: "read with `cerrojo log`" },
  ];
  return {
    agents: allAgents.filter(({ name }) => names.includes(name)),
    rules: [...stock, ...own],
    mode: await answered(select({ message: "When a call breaks a rule:", options, initialValue: mode })),
  };
}

export const confirmSharing = (gap: string): Promise<boolean> =>
  answered(confirm({ message: printableLine(`${gap} Move them to AGENTS.md, where every agent loads them?`) }));

export async function confirmChanges(lines: readonly string[]): Promise<void> {
  log.message(lines.join("\n"));
  if (!(await answered(confirm({ message: "Write these? `cerrojo uninstall` takes the locks out again." })))) leave();
}

/** The project's files are written by now, so leaving the question means no. */
export async function confirmUserGuard(titles: string): Promise<boolean> {
  const message = `A start in a subfolder leaves ${titles} unguarded. Add the guard to your own settings in HOME too?`;
  return (await confirm({ message })) === true;
}
