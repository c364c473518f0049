import process from "node:process";
import type { Effect } from "../../../effects/effect.ts";
import { currentBranch } from "../../../host/git-facts.ts";
import type { Host, Repository } from "../../../host/host.ts";
import { currentFolder, readFileSync } from "../../../host/machine/fs.ts";
import { runGit } from "../../../host/machine/git-process.ts";
import { resolve } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { isAgentAtWork } from "../../../knowledge/agents/at-work.ts";
import {
  type BindingPolicy,
  bindingPolicies,
  reachedPolicies,
  standInNotice,
} from "../../../knowledge/policy/binding.ts";
import { lastGoodPolicy, wasUninstalled } from "../../../knowledge/policy/last-good.ts";
import { describeErrors } from "../../../knowledge/policy/load.ts";
import { exceptedRules } from "../../../knowledge/policy/local-state.ts";
import { isWritePattern } from "../../../knowledge/policy/match-file.ts";
import { type EffectPattern, isMessagePattern, type Policy } from "../../../knowledge/policy/policy.ts";
import { dueChecks } from "../../../knowledge/policy/rule-checks.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import { logVerdict } from "../log.ts";
import { rememberPolicy } from "../remember.ts";
import { lazyScanner } from "../scanner.ts";
import { readPayload } from "../stdio.ts";
import { failedChecks } from "./checks.ts";
import { messageToJudge } from "./commit-message.ts";
import { type Change, changesIn, changesOfCommits, commitNamed, git, isNullId, messagesOf, RAW } from "./git.ts";
import { changedFiles, commitEffect, describeMatch, fileEffects, judgeInGit } from "./judge-changes.ts";
import { conclude, say } from "./outcome.ts";

type Stage = "commit" | "message" | "push";

/** The patterns that each of git's hooks judges. */
const JUDGED_AT: Readonly<Record<Stage, (pattern: EffectPattern) => boolean>> = {
  commit: () => true,
  message: isMessagePattern,
  // A push may carry a person's commits, and a person may change the files that are closed to agents.
  push: (pattern) => !isWritePattern(pattern),
};

/** The rules that bind whoever started git. An `ask` is left out: the guard has put that question already. */
function bindingRules(host: Host, policy: Policy, stage: Stage): Policy {
  const isAgent = isAgentAtWork(host.env, process.stderr.isTTY === true);
  const rules = policy.rules.filter(({ people }) => isAgent || people);
  return { ...policy, rules: rules.map((rule) => ({ ...rule, deny: rule.deny.filter(JUDGED_AT[stage]), ask: [] })) };
}

/**
 * The policy as it stands or, where it is missing or broken, the last good one. Its checks are then left out, since they
 * were written for another commit.
 */
function policyOf(host: Host, repository: Repository, binding: BindingPolicy, moment: "commit" | "push"): Policy {
  rememberPolicy(host, binding);
  if (binding.policy && !binding.standsIn) return binding.policy;
  const breaksIt =
    !binding.standsIn &&
    moment === "commit" &&
    staged(host, repository).some(({ path }) => resolve(repository.root, path) === binding.file);
  const policy = binding.policy ?? (breaksIt || binding.level ? undefined : lastGoodPolicy(host, binding.file));
  if (!policy) throw new UserError(describeErrors(binding.errors ?? []));
  say(
    `cerrojo: ${binding.standsIn ? standInNotice(binding.standsIn) : "the policy does not load, so its last good version applies."}`,
  );
  return { ...policy, rules: policy.rules.map((rule) => ({ ...rule, check: undefined, when: [] })) };
}

function gate(host: Host, stage: Stage, effectsIn: (repository: Repository) => Effect[]): number {
  const moment = stage === "push" ? "push" : "commit";
  const repository = host.repository(currentFolder());
  if (!repository) throw new UserError("Git runs this as a hook, in a repository.");
  if (wasUninstalled(host, repository.root)) return 0;
  const all = bindingPolicies(host, [repository.root]);
  const nearest = all.find(({ root, level }) => !level && root === repository.root) ?? all.find(({ level }) => !level);
  const bound = all.filter((binding) => binding === nearest || binding.level);
  const effects = effectsIn(repository);
  const governing = [...bound.map((binding) => ({ binding, effects })), ...reachedPolicies(host, all, effects)];
  const statuses = governing.flatMap(({ binding, effects: part }) => {
    // A broken policy in a subfolder may be a sample for a test, so it does not keep anybody from committing.
    if (!binding.policy && !bound.includes(binding) && !lastGoodPolicy(host, binding.file)) return [];
    const policy = bindingRules(host, policyOf(host, repository, binding, moment), stage);
    const excepted = exceptedRules(host, policy, Date.now());
    const verdict = judgeInGit(host, policy, part, excepted);
    logVerdict(
      host,
      { byPolicy: [{ file: policy.file, root: policy.root, policy, ...verdict }] },
      { agent: "git", call: `git ${moment}`, mask: lazyScanner.maskSecrets },
    );
    const broken = verdict.matches.filter(({ excused }) => !excused).map((match) => describeMatch(match, policy));
    if (broken.length > 0 || stage === "message") return conclude(policy, moment, broken);
    const checks = dueChecks(host, policy, moment, () => changedFiles(part), excepted);
    return conclude(policy, moment, failedChecks(policy.root, checks));
  });
  return Math.max(0, ...statuses);
}

/** In a merge, what comes from the other side was judged when it was committed there. */
function staged(host: Host, { root }: Repository): Change[] {
  const indexFile = host.env.GIT_INDEX_FILE && resolve(host.env.GIT_INDEX_FILE);
  const against = (...commit: string[]): Change[] =>
    changesIn(git(root, ["diff", "--cached", ...RAW, ...commit, "--"], { indexFile }));
  const merged = commitNamed(root, "MERGE_HEAD");
  if (!merged) return against();
  const theirs = new Map(against(merged).map((change) => [change.path, change.sources]));
  return against()
    .filter(({ path }) => theirs.has(path))
    .map((change) => ({ ...change, sources: [...change.sources, ...(theirs.get(change.path) ?? [])] }));
}

export const preCommit = (host: Host): number =>
  gate(host, "commit", (repository) => {
    const own = staged(host, repository);
    const { effects, changes } = fileEffects(host, repository.root, own);
    const facts = { branch: currentBranch(host, repository), changes: () => changes };
    return [commitEffect(repository.root, own, facts), ...effects];
  });

export function commitMsg(host: Host, [file]: readonly string[]): number {
  if (!file) throw new UserError("Git runs this as a hook, with the file that holds the message.");
  const typed = readFileSync(resolve(currentFolder(), file), "utf8");
  const status = gate(host, "message", (repository) => {
    const message = messageToJudge(host, repository, typed);
    if (message === undefined) return [];
    const facts = { branch: currentBranch(host, repository), message };
    return [commitEffect(repository.root, staged(host, repository), facts)];
  });
  if (status !== 0) say(`\nTo edit the message, commit again with: --edit --file ${quoteWord(file)}`);
  return status;
}

interface Update {
  readonly local: string;
  readonly ref: string;
  readonly remote: string | undefined;
}

/** Git writes a line for each ref. pre-commit reads those itself, and names the first in variables. */
function updates(host: Host): Update[] {
  const { PRE_COMMIT_REMOTE_BRANCH: ref, PRE_COMMIT_TO_REF: to, PRE_COMMIT_LOCAL_BRANCH: branch } = host.env;
  if (ref) return [{ local: to ?? branch ?? "HEAD", ref, remote: host.env.PRE_COMMIT_FROM_REF ?? "0" }];
  const lines = readPayload(Infinity);
  if (lines === undefined) throw new UserError("This push has too many refs to judge. Push fewer at a time.");
  return [...lines.matchAll(/ (\w+) (\S+) (\w+)\r?$/gm)].map(([, local = "", name = "", remote]) => ({
    local,
    ref: name,
    remote,
  }));
}

/** The net change of the commits. Empty on a first push, which has no base to compare with. */
function netChanges(root: string, revisions: readonly string[], own: readonly Change[]): Change[] {
  const base = git(root, ["rev-list", "--boundary", "--topo-order", ...revisions, "--"]).match(/^-(\w+)/m)?.[1];
  const paths = new Set(own.map(({ path }) => path));
  const net = base ? changesIn(git(root, ["diff-tree", ...RAW, base, revisions[0] ?? "HEAD"])) : [];
  return net.filter(({ path }) => paths.has(path));
}

function effectsOfUpdate(
  host: Host,
  root: string,
  name: string | undefined,
  { local, ref, remote = "0" }: Update,
): Effect[] {
  const [isDelete, known] = [isNullId(local), isNullId(remote) ? undefined : commitNamed(root, remote)];
  const isFastForward =
    isNullId(remote) || isDelete || (known && runGit(root, ["merge-base", "--is-ancestor", known, local]).status === 0);
  const branch = ref.match(/^refs\/heads\/(.+)/)?.[1];
  // Git does not tell a hook whether a forced push has a lease, so one is assumed.
  const push: Effect = {
    kind: "push",
    remote: name,
    branch,
    force: !isFastForward,
    lease: !isFastForward,
    delete: isDelete,
    chain: [],
  };
  if (isDelete || !commitNamed(root, local)) return [push];
  const revisions = [local, "--not", "--remotes", ...(known ? [known] : [])];
  const outgoing = changesOfCommits(root, revisions);
  if (outgoing.length === 0 && messagesOf(root, revisions).length === 0) return [push];
  const { effects } = fileEffects(host, root, netChanges(root, revisions, outgoing));
  return [push, commitEffect(root, outgoing, { revisions }), ...effects];
}

export function prePush(host: Host, [remote = host.env.PRE_COMMIT_REMOTE_NAME]: readonly string[]): number {
  const refs = updates(host);
  return refs.length === 0
    ? 0
    : gate(host, "push", ({ root }) => refs.flatMap((one) => effectsOfUpdate(host, root, remote, one)));
}
