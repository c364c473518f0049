import { parseArgs } from "node:util";
import type { Effect } from "../../../effects/effect.ts";
import { isShallow, records } from "../../../host/git-facts.ts";
import type { Host, Repository } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { currentFolder } from "../../../host/machine/fs.ts";
import { basename, foldersDown, join } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { type BindingPolicy, reachedPolicies } from "../../../knowledge/policy/binding.ts";
import { GUARD_FOLDER } from "../../../knowledge/policy/installed-files.ts";
import { committedPolicy, describeErrors } from "../../../knowledge/policy/load.ts";
import { PIN_FILE, POLICY_FILE, type Policy } from "../../../knowledge/policy/policy.ts";
import { dueChecks } from "../../../knowledge/policy/rule-checks.ts";
import { WAIVE } from "../../../knowledge/policy/waiver.ts";
import { failedChecks } from "./checks.ts";
import { changesIn, changesOfCommits, commitNamed, git, RAW } from "./git.ts";
import { changedFiles, commitEffect, describeMatch, fileEffects, judgeInGit } from "./judge-changes.ts";
import { conclude, say } from "./outcome.ts";
import { pullRequestNumber, reviewersWaivers, showWaived, type Waiver } from "./waivers.ts";

const USAGE = "Usage: cerrojo guard ci --base REVISION [--head REVISION] [--only rules|checks] [--waive RULE]";
const FULL_HISTORY = "Fetch the full history of both branches (on GitHub, `fetch-depth: 0`).";

/** The policies that a commit holds, with their pins, by folder. */
function policiesAt(repository: Repository, commit: string): (folder: string) => BindingPolicy | undefined {
  const names = records(repository.git(["ls-tree", "-r", "-z", "--name-only", commit]));
  if (!names) throw new UserError(`Git cannot list the files of the base. ${FULL_HISTORY}`);
  const files = new Set(
    names.filter((name) => basename(name) === POLICY_FILE).map((name) => join(repository.root, name)),
  );
  return (root) => {
    const file = join(root, POLICY_FILE);
    const loaded = files.has(file) ? committedPolicy(repository, file, commit) : undefined;
    return loaded && { file, root, ...loaded };
  };
}

/** Rules on commits see every commit, since history keeps a secret. Rules on files see only the branch's net change. */
function effectsOfBranch(host: Host, repository: Repository, base: string, head: string): Effect[] {
  const { root } = repository;
  const fork = repository.git(["merge-base", base, head])?.trim();
  if (!fork)
    throw new UserError(
      `The branch shares no commit with its base. ${isShallow(host, repository) ? FULL_HISTORY : ""}`,
    );
  const net = changesIn(git(root, ["diff-tree", ...RAW, fork, head]));
  const revisions = [head, `^${base}`];
  const { effects, changes } = fileEffects(host, root, net);
  const committed = changesOfCommits(root, revisions);
  const commits = fork === head ? [] : [commitEffect(root, committed, { revisions, changes: () => changes })];
  return [...commits, ...effects];
}

const touchesLocks = (effect: Effect): boolean =>
  "path" in effect &&
  ([POLICY_FILE, PIN_FILE].includes(basename(effect.path)) || effect.path.includes(`/${GUARD_FOLDER}/`));

/** Why each broken rule refuses the branch, or undefined for one that is waived. */
function brokenRules(
  host: Host,
  policy: Policy,
  effects: readonly Effect[],
  waivers: () => readonly Waiver[],
): (string | undefined)[] {
  const { matches } = judgeInGit(host, policy, effects);
  for (const match of matches.filter(({ answer }) => answer === "ask"))
    say(`For a reviewer to approve:\n${describeMatch(match, policy)}`);
  return matches
    .filter(({ answer }) => answer === "deny")
    .map((match) => {
      const [{ id }, broken] = [match.rule, describeMatch(match, policy)];
      const waiver = waivers().find(({ rule }) => rule === id);
      if (waiver) showWaived(host.env, waiver, broken);
      const how = `\nTo let it through, a reviewer approves with the line "${WAIVE} ${id}: REASON", and runs this job again.`;
      return waiver ? undefined : broken + (pullRequestNumber(host.env) ? how : "");
    });
}

/** CI cannot tell an agent's commit from a person's, so every rule applies to every author. */
export function ci(host: Host, args: readonly string[]): number {
  const text = { type: "string" } as const;
  const options = { base: text, head: text, only: text, waive: { ...text, multiple: true } } as const;
  const { values } = parseArgs({ args: [...args], options });
  const repository = host.repository(currentFolder());
  if (!repository || !values.base || ![undefined, "rules", "checks"].includes(values.only))
    throw new UserError(`${USAGE}\nRun it in a git repository.`);
  const [base = "", head = ""] = [values.base, values.head ?? "HEAD"].map((name) => {
    const commit = commitNamed(repository.root, name);
    if (!commit) throw new UserError(`This clone has no commit "${name}". ${FULL_HISTORY}`);
    return commit;
  });
  const policyIn = policiesAt(repository, base);
  const bound = foldersDown(repository.root, currentFolder()).flatMap((folder) => policyIn(folder) ?? []);
  for (const { errors } of bound)
    if (errors) throw new UserError(`The base branch's policy is broken.\n${describeErrors(errors)}`);
  const effects = effectsOfBranch(host, repository, base, head);
  const governing = [
    ...bound.map((binding) => ({ binding, effects })),
    ...reachedPolicies(host, bound, effects, policyIn),
  ];
  if (governing.length === 0) {
    say(`${values.base} has no ${POLICY_FILE}, so there is nothing to judge by.`);
    return 0;
  }
  if (values.only !== "checks" && effects.some(touchesLocks))
    say("This branch changes the policy or the guard. It is judged by its base's, until it is merged.");
  const waivers = lazy(() => [
    ...(values.waive ?? []).map((rule) => ({ rule, by: "the job", because: "it was started with --waive." })),
    ...reviewersWaivers(host.env, head),
  ]);
  const judged = governing.flatMap(({ binding: { policy, errors }, effects: part }) => {
    // Refusing would also refuse the branch that repairs it.
    if (errors) say(`A policy in a subfolder of the base is broken, so it checks nothing.\n${describeErrors(errors)}`);
    if (!policy) return [];
    const broken = values.only === "checks" ? [] : brokenRules(host, policy, part, waivers);
    return {
      policy,
      waived: broken.includes(undefined),
      reasons: [
        ...broken.filter((reason) => reason !== undefined),
        ...(values.only === "rules"
          ? []
          : failedChecks(
              policy.root,
              dueChecks(host, policy, "ci", () => changedFiles(part.filter(({ kind }) => kind !== "commit"))),
            )),
      ],
    };
  });
  const isWaived = judged.some(({ waived }) => waived);
  if (judged.every(({ reasons }) => reasons.length === 0))
    say(`This branch keeps the rules of ${values.base}${isWaived ? ", but for what was waived" : ""}.`);
  return Math.max(0, ...judged.map(({ policy, reasons }) => conclude(policy, "branch", reasons)));
}
