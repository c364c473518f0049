import type { Command } from "commander";
import type { Offer } from "../../../analysis/adopt/offers.ts";
import { tried } from "../../../analysis/adopt/trial/trial.ts";
import { checks as allChecks } from "../../../analysis/checks/all.ts";
import { openProject } from "../../../analysis/checks/project.ts";
import { runChecks } from "../../../analysis/checks/run.ts";
import { planUserSync } from "../../../analysis/install/elsewhere.ts";
import { stockFacts } from "../../../analysis/install/init/facts.ts";
import { missingStock } from "../../../analysis/install/init/packs.ts";
import { planAdditions, planInit } from "../../../analysis/install/init/plan.ts";
import { ownOffers, propose } from "../../../analysis/install/init/proposal.ts";
import { describeGap, instructionGap } from "../../../analysis/install/one-source.ts";
import { unguardedInSubfolder, userSyncCommand } from "../../../analysis/install/open-ways.ts";
import { combined, editsOf, type Notice, noticesOnly } from "../../../analysis/install/plan.ts";
import { lockedAgents, withoutLocks } from "../../../analysis/install/sync.ts";
import { committedText } from "../../../host/git-facts.ts";
import type { Host } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { isInside } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agentsNamed, agents as allAgents } from "../../../knowledge/agents/all.ts";
import type { RuleDraft } from "../../../knowledge/policy/draft.ts";
import { policyFiles, requirePolicy } from "../../../knowledge/policy/load.ts";
import { POLICY_FILE, type Policy } from "../../../knowledge/policy/policy.ts";
import { listed, plural, shortened } from "../../../syntax/formats/wording.ts";
import { type Weighed, weighed } from "../../adopt/evidence.ts";
import { DOUBTS } from "../../report/adopt.ts";
import { nextLine } from "../../report/next-step.ts";
import { changeLines, printNotices } from "../../report/plan.ts";
import { hasTerminal, paragraph, print } from "../../report/terminal.ts";
import { carryOut, guardFiles } from "../install-run.ts";
import { previewInterruptions } from "../interruption-preview.ts";
import { existingFolder } from "../session-options.ts";

interface InitOptions {
  readonly yes?: boolean;
  readonly dryRun?: boolean;
  readonly agent?: string;
  readonly watch?: boolean;
  readonly adopt?: boolean;
  readonly shareInstructions?: boolean;
  /** False with `--no-user`. */
  readonly user: boolean;
}

const MAX_SAY = 90;

const beyondDoubt = (offers: readonly Weighed[]): RuleDraft[] =>
  offers.flatMap(({ rule, doubt }) => (doubt ? [] : rule));

const doubtNotices = (offers: readonly Weighed[]): Notice[] =>
  offers.flatMap(({ rule, from, doubt }) => {
    if (!doubt) return [];
    const text = `"${shortened(rule.say, MAX_SAY)}" is not locked: ${DOUBTS[doubt]}. \`cerrojo init\` in a terminal lets you choose it.`;
    return { level: "step", file: from?.file, line: from?.line, text };
  });

/** Some agents read a project's hooks only when they start at its top. A hook in the user's own settings closes that. */
async function guardSubfolders(root: string, { yes, dryRun, user }: InitOptions): Promise<void> {
  const host = diskHost();
  const open = dryRun || !host.home ? [] : unguardedInSubfolder({ host, cwd: root });
  if (open.length === 0) return;
  const titles = listed(open.map(({ title }) => title));
  const leaveOpen = (cause = ""): void =>
    printNotices(host, [
      {
        level: "step",
        text: `${cause}A start in a subfolder leaves ${titles} unguarded. \`${userSyncCommand(open)}\` closes that.`,
      },
    ]);
  const agrees =
    user && (yes || (hasTerminal() && (await (await import("../init-questions.ts")).confirmUserGuard(titles))));
  if (!agrees) return leaveOpen();
  // The project is locked by now, so a home folder that cannot be written is no failure of `init`.
  try {
    const plan = planUserSync(host, guardFiles(), open, allAgents);
    const problem = plan.notices.find(({ level }) => level === "problem");
    if (problem) return leaveOpen(`${problem.file}: ${problem.text} `);
    print(`\nTo guard ${titles} in subfolders too, on this machine (\`cerrojo uninstall --user\` undoes it):`);
    carryOut(host, plan);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    leaveOpen(`${error.message.replace(/\.?$/, ".")} `);
  }
}

/** `bare` shows the project without what `sync` wrote. */
async function wantsSharing(
  bare: Host,
  root: string,
  agents: readonly Agent[],
  options: InitOptions,
  asks: boolean,
): Promise<boolean> {
  if (options.shareInstructions) return true;
  const gap = asks ? instructionGap(bare, root, agents) : undefined;
  return gap?.edits !== undefined && (await import("../init-questions.ts")).confirmSharing(describeGap(gap));
}

/** The new locks may refuse a step of one of the team's skills, which `check` would otherwise be the first to say. */
function warnOfDeniedSkills(root: string): void {
  const host = diskHost();
  const checks = allChecks.filter(({ code }) => code === "skill-step-denied");
  const { findings } = runChecks(openProject(host, root), checks);
  printNotices(
    host,
    findings.map(({ at: { file, line }, message, fix }) => ({
      level: "step",
      file,
      line,
      text: `${message} Fix: ${fix}`,
    })),
  );
}

/** A policy that `adopt` has just started. One that a person wrote or committed may lack the stock rules on purpose. */
const isJustAdopted = (host: Host, { file, root, rules }: Policy): boolean =>
  rules.length > 0 && rules.every(({ from }) => from) && committedText(host.repository(root), file) === undefined;

const STOCK_LEFT_OUT: Notice = {
  level: "note",
  text: "The policy has none of the stock rules against the usual disasters. `cerrojo init` in a terminal offers them.",
};

/** It keeps the rules that are there, so running it again also finishes a run that was cut short. */
async function extend(host: Host, folder: string, options: InitOptions): Promise<void> {
  const { yes, dryRun, adopt, agent, watch } = options;
  if (agent) throw new UserError(`${POLICY_FILE} exists. \`cerrojo sync --agent ${agent}\` adds to its agents.`);
  if (watch) throw new UserError(`${POLICY_FILE} exists. Set \`mode = "watch"\` there, then run \`cerrojo sync\`.`);
  const policy = requirePolicy(host, folder);
  const asks = !yes && !dryRun && !adopt && hasTerminal();
  const bare = withoutLocks(host, policy.root);
  const offers = asks || adopt ? ownOffers(bare, policy.root, policy.rules, tried) : [];
  const own = adopt ? weighed(host, policy.root, offers) : [];
  const questions = asks ? await import("../init-questions.ts") : undefined;
  const missing = missingStock(policy, stockFacts(host, policy.root));
  const isExpected = missing.length > 0 && isJustAdopted(host, policy);
  const chosen = await questions?.chooseStock(
    missing.map((rule) => ({ rule })),
    policy.root,
    isExpected,
  );
  const stock = chosen ?? ((yes || dryRun) && isExpected ? missing : []);
  const rules = (await questions?.chooseOwnRules(offers, policy.root)) ?? beyondDoubt(own);
  const gained = stock.length + rules.length;
  previewInterruptions(host, policy.root, [...stock, ...rules]);
  const sharesInstructions = await wantsSharing(bare, policy.root, lockedAgents(bare, policy), options, asks);
  print(`${POLICY_FILE} exists, and ${gained > 0 ? `gains ${plural(gained, "rule")}` : "stays as it is"}.`);
  const notices = noticesOnly([
    ...doubtNotices(own),
    ...(!asks && missing.length > stock.length ? [STOCK_LEFT_OUT] : []),
  ]);
  const plan = planAdditions(host, policy, rules, guardFiles(), { stock, sharesInstructions });
  carryOut(host, combined(plan, notices), { dryRun });
  if (!dryRun && gained > 0) warnOfDeniedSkills(policy.root);
  await guardSubfolders(policy.root, options);
  if (!dryRun) print(`\n${nextLine("cerrojo test", gained > 0 ? "Then commit." : "")}`);
}

async function init(options: InitOptions): Promise<void> {
  const { yes, dryRun, agent, watch, adopt } = options;
  const host = diskHost();
  const folder = existingFolder(host);
  const root = host.repository(folder)?.root ?? folder;
  const named = agent === undefined ? undefined : agentsNamed(agent);
  if (policyFiles(host, folder).some((file) => isInside(root, file))) return extend(host, folder, options);
  if (host.home && root === host.realPath(host.home))
    throw new UserError("This is your home folder. Run `cerrojo init` in a project.");
  const asks = !yes && !dryRun;
  if (asks && !hasTerminal())
    throw new UserError(
      "There is no terminal to ask in. Use --yes to take the proposed rules, or --dry-run to see them.",
    );

  const found = propose(host, root, tried);
  const own =
    adopt && !asks
      ? weighed(
          host,
          root,
          found.offers.filter(({ from }) => from),
        )
      : [];
  const adopted = beyondDoubt(own);
  const isTaken = (offer: Offer): boolean => (offer.from ? adopted.includes(offer.rule) : !offer.isOptional);
  const proposal = { ...found, agents: named ?? found.agents };
  const mode = watch ? "watch" : "enforce";
  const questions = asks ? await import("../init-questions.ts") : undefined;
  const rules = proposal.offers.filter(isTaken).map(({ rule }) => rule);
  const answers = (await questions?.askAbout(proposal, root, mode)) ?? { agents: proposal.agents, rules, mode };
  const shareInstructions = await wantsSharing(host, root, answers.agents, options, asks);
  const plan = planInit(host, root, { ...answers, shareInstructions }, guardFiles());
  previewInterruptions(host, root, answers.rules);
  await questions?.confirmChanges(changeLines(host, editsOf(plan)));
  carryOut(host, combined(plan, noticesOnly(doubtNotices(own))), { dryRun, quiet: asks });
  if (!dryRun) warnOfDeniedSkills(root);
  await guardSubfolders(root, options);

  const left = asks || adopt ? 0 : proposal.offers.filter((offer) => offer.from && !isTaken(offer)).length;
  if (dryRun) return;
  const titles = listed(answers.agents.map(({ title }) => title));
  const more = left > 0 ? ` Your own files hold ${plural(left, "more rule")} that could be locked.` : "";
  print(`\n${paragraph(`Wrote ${plural(answers.rules.length, "rule")} for ${titles}.${more}`)}`);
  print(left > 0 ? nextLine("cerrojo adopt") : nextLine("cerrojo test", "Then commit."));
}

export function configure(command: Command): void {
  command
    .option("-y, --yes", "take the proposed rules without asking")
    .option("--dry-run", "show the diff of --yes, and write nothing")
    .option("--agent <names>", "these agents, separated by commas, in place of those found here")
    .option("--adopt", "also lock the prohibitions of your instructions and deny rules")
    .option("--share-instructions", "move your instructions to AGENTS.md, where every agent loads them")
    .option("--watch", "only log what would have been stopped")
    .option("--no-user", "leave your home folder alone, so that a start in a subfolder stays unguarded")
    .action(init);
}
