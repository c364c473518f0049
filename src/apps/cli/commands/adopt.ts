import process from "node:process";
import { text as textOf } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { draftOffers, type Site, siteOf } from "../../../analysis/adopt/drafts.ts";
import { sentenceOffers } from "../../../analysis/adopt/offers.ts";
import { draftingPrompt } from "../../../analysis/adopt/prompt.ts";
import { type Standing, standings } from "../../../analysis/adopt/standing.ts";
import { tried } from "../../../analysis/adopt/trial/trial.ts";
import { openProject, type Project } from "../../../analysis/checks/project.ts";
import { planAdditions, planInit } from "../../../analysis/install/init/plan.ts";
import { agentsInUse } from "../../../analysis/install/sync.ts";
import { readText } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { resolve } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import type { RuleDraft } from "../../../knowledge/policy/draft.ts";
import { plural } from "../../../syntax/formats/wording.ts";
import { type Evidence, evidenceFor } from "../../adopt/evidence.ts";
import { adoptJson, adoptText, evidenceJson, evidenceText } from "../../report/adopt.ts";
import { nextLine } from "../../report/next-step.ts";
import { withProgressBar } from "../../report/review/progress-bar.ts";
import { hasTerminal, paragraph, print, printable, printJson } from "../../report/terminal.ts";
import { carryOut, guardFiles } from "../install-run.ts";
import { existingFolder } from "../session-options.ts";

interface AdoptOptions {
  readonly yes?: boolean;
  readonly dryRun?: boolean;
  readonly all?: boolean;
  readonly json?: boolean;
  readonly prompt?: boolean;
  readonly draft?: string;
}

function add({ host, root, policy }: Site, rules: readonly RuleDraft[], dryRun?: boolean): void {
  if (rules.length === 0) {
    print("\nNo rule was added.");
    return;
  }
  if (!policy && host.home && root === host.realPath(host.home))
    throw new UserError("This is your home folder. Run `cerrojo adopt` in a project.");
  const plan = policy
    ? planAdditions(host, policy, rules, guardFiles())
    : planInit(host, root, { agents: agentsInUse(host, root), rules, mode: "enforce" }, guardFiles());
  print("");
  carryOut(host, plan, { dryRun });
  const next = policy ? nextLine("cerrojo test", "Then commit.") : nextLine("cerrojo init");
  if (!dryRun) print(`\nAdded ${plural(rules.length, "rule")}.\n${next}`);
}

async function choose(site: Site, proposals: readonly Evidence[], ticked: readonly Evidence[]): Promise<void> {
  const { chooseProposals } = await import("../init-questions.ts");
  print("");
  add(site, await chooseProposals(proposals, ticked));
}

async function tryDrafts(site: Site, name: string, { json }: AdoptOptions): Promise<void> {
  const { host, root, policy } = site;
  const text = name === "-" ? await textOf(process.stdin) : readText(host, resolve(name));
  if (text === undefined) throw new UserError(`${name} cannot be read.`);
  const offers = draftOffers(host, root, text, name === "-" ? "stdin" : name, policy?.rules ?? []);
  const drafts = withProgressBar((progress) => evidenceFor(host, root, offers, { progress }));
  if (json) return printJson({ proposals: drafts.map((one) => evidenceJson(one, root)) });
  print(drafts.map((one) => evidenceText(one, root)).join("\n\n"));
  if (hasTerminal()) return choose(site, drafts, []);
  print("\nNothing was written. A person accepts a draft, by running this command in a terminal.");
}

const needsProposal = ({ state, rules }: Standing): boolean => state === "lockable" && rules.length === 0;

/** A sentence whose lock does not fit the repository is open after all. */
function afterTrial(project: Project, all: readonly Standing[]): Standing[] {
  const results = new Map(tried(project, all.filter(needsProposal)).map((one) => [one.directive, one]));
  return all.map((standing) => {
    const result = results.get(standing.directive) ?? standing;
    return result.objection ? { ...result, state: "open" } : result;
  });
}

/** What to do when there is nothing to propose. */
function nextStep({ policy }: Site, written: readonly Standing[]): string {
  if (!policy) return "cerrojo init";
  const isUnsynced = written.some(({ state, rules }) => state === "lockable" && rules.length > 0);
  return isUnsynced && policy.mode === "enforce" ? "cerrojo sync" : "cerrojo test";
}

async function adopt(options: AdoptOptions): Promise<void> {
  const site = siteOf(diskHost(), existingFolder(diskHost()));
  if (options.draft !== undefined) return tryDrafts(site, options.draft, options);
  const { host, root, policy } = site;
  const project = openProject(host, root);
  const written = afterTrial(project, standings(project));
  if (options.prompt) return print(printable(draftingPrompt(project, written)));
  const lockable = written.filter(needsProposal);
  const offers = sentenceOffers(project, lockable, policy?.rules ?? []);
  const proposals = withProgressBar((progress) => evidenceFor(host, root, offers, { progress }));
  if (options.json) return printJson(adoptJson(written, proposals, root));
  print(adoptText(written, proposals, root, options.all ?? false));
  const sure = proposals.filter(({ doubt }) => doubt === undefined);
  if (written.some(({ state }) => state === "open") || written.length === 0)
    print(paragraph("`cerrojo adopt --prompt` prints a prompt that has your own agent draft rules for the rest."));
  if (options.yes || options.dryRun)
    return add(
      site,
      sure.map(({ rule }) => rule),
      options.dryRun,
    );
  if (proposals.length > 0 && hasTerminal()) return choose(site, proposals, sure);
  if (proposals.length === 0) print(nextLine(nextStep(site, written)));
  else
    print(
      paragraph(
        `Next: \`cerrojo adopt --yes\` adds ${sure.length} of ${plural(proposals.length, "proposal")}. In a terminal, you choose.`,
      ),
    );
}

export function configure(command: Command): void {
  command
    .addOption(
      new Option("-y, --yes", "add the proposals that are beyond doubt, and sync").conflicts([
        "draft",
        "json",
        "prompt",
      ]),
    )
    .addOption(
      new Option("--dry-run", "show the diff of --yes, and write nothing").conflicts(["draft", "json", "prompt"]),
    )
    .option("--all", "list every open rule")
    .addOption(
      new Option("--prompt", "print a prompt that has your agent draft rules for the open ones").conflicts([
        "draft",
        "json",
      ]),
    )
    .option("--draft <file>", "give the evidence for the rules in this file (- for stdin), and offer them")
    .option("--json", "print JSON, and write nothing")
    .action(adopt);
}
