import process from "node:process";
import { parseArgs } from "node:util";
import { committedText, isShallow } from "../../../host/git-facts.ts";
import type { Host, Repository } from "../../../host/host.ts";
import { ancestors, isInside, join } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { GUARD_FOLDER } from "../../../knowledge/policy/installed-files.ts";
import { describeErrors, parsePolicy } from "../../../knowledge/policy/load.ts";
import { POLICY_FILE, type Policy } from "../../../knowledge/policy/policy.ts";
import { dueChecks } from "../../../knowledge/policy/rule-checks.ts";
import { failedChecks } from "./checks.ts";
import { type Change, changesIn, changesOfCommits, commitNamed, git, RAW } from "./git.ts";
import { commitEffect, describeMatch, fileEffects, judgeInGit } from "./judge-changes.ts";
import { conclude, say } from "./outcome.ts";

const USAGE = "Usage: cerrojo guard ci --base REVISION [--head REVISION] [--only rules|checks]";
const FULL_HISTORY = "Fetch the full history of both branches (on GitHub, `fetch-depth: 0`).";

function policyAt(repository: Repository, commit: string): Policy | undefined {
  for (const folder of ancestors(process.cwd()).filter((above) => isInside(repository.root, above))) {
    const file = join(folder, POLICY_FILE);
    const text = committedText(repository, file, commit);
    if (text === undefined) continue;
    const { policy, errors } = parsePolicy(text, file);
    if (errors) throw new UserError(`The base branch's policy is broken.\n${describeErrors(errors)}`);
    return policy;
  }
  return undefined;
}

function forkOf(host: Host, repository: Repository, base: string, head: string): string {
  const fork = repository.git(["merge-base", base, head])?.trim();
  if (fork) return fork;
  throw new UserError(`The branch shares no commit with its base. ${isShallow(host, repository) ? FULL_HISTORY : ""}`);
}

const netChanges = (root: string, fork: string, head: string): Change[] =>
  changesIn(git(root, ["diff-tree", ...RAW, fork, head]));

/** Every commit counts for what it commits, since history keeps it. A file counts as changed only if it ends up so. */
function brokenRules(host: Host, repository: Repository, policy: Policy, base: string, head: string): string[] {
  const { root } = repository;
  const fork = forkOf(host, repository, base, head);
  const net = netChanges(root, fork, head);
  const revisions = [head, `^${base}`];
  const { effects, changes } = fileEffects(host, root, net);
  const committed = changesOfCommits(root, revisions);
  const commits = fork === head ? [] : [commitEffect(root, committed, { revisions, changes: () => changes })];
  const { matches } = judgeInGit(host, policy, [...commits, ...effects]);
  const touchesLocks = net.some(
    ({ path }) => join(root, path) === policy.file || isInside(join(policy.root, GUARD_FOLDER), join(root, path)),
  );
  if (touchesLocks) say("This branch changes the policy or the guard. It is judged by its base's, until it is merged.");
  for (const match of matches.filter(({ answer }) => answer === "ask"))
    say(`For a reviewer to approve:\n${describeMatch(match, policy)}`);
  return matches.filter(({ answer }) => answer === "deny").map((match) => describeMatch(match, policy));
}

/** Nothing says who wrote a commit, so every rule holds for every author. */
export function ci(host: Host, args: readonly string[]): number {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ args: [...args], options: { base: text, head: text, only: text } });
  const repository = host.repository(process.cwd());
  if (!repository || !values.base || ![undefined, "rules", "checks"].includes(values.only))
    throw new UserError(`${USAGE}\nRun it in a git repository.`);
  const [base = "", head = ""] = [values.base, values.head ?? "HEAD"].map((name) => {
    const commit = commitNamed(repository.root, name);
    if (!commit) throw new UserError(`This clone has no commit "${name}". ${FULL_HISTORY}`);
    return commit;
  });
  const policy = policyAt(repository, base);
  if (!policy) {
    say(`${values.base} has no ${POLICY_FILE}, so there is nothing to judge by.`);
    return 0;
  }
  const { root } = repository;
  const changed = (): string[] =>
    netChanges(root, forkOf(host, repository, base, head), head).map(({ path }) => join(root, path));
  const reasons = [
    ...(values.only === "checks" ? [] : brokenRules(host, repository, policy, base, head)),
    ...(values.only === "rules" ? [] : failedChecks(policy.root, dueChecks(host, policy, "ci", changed))),
  ];
  if (reasons.length === 0) say(`This branch keeps the rules of ${values.base}.`);
  return conclude(policy, "branch", reasons);
}
