// Before the agent finishes: the rules that it was told it broke, `require`, and the checks on what it changed.

import { exists, type FileChange, listedChanges } from "../../../effects/changes.ts";
import type { FileContent, Host } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import { policiesBelow } from "../../../knowledge/policy/after-call.ts";
import { describeBreach } from "../../../knowledge/policy/after-call-report.ts";
import type { BindingPolicy } from "../../../knowledge/policy/binding.ts";
import { judgeFiles, judgeRequired } from "../../../knowledge/policy/judge-files.ts";
import { exceptedRules } from "../../../knowledge/policy/local-state.ts";
import type { Policy, Rule } from "../../../knowledge/policy/policy.ts";
import { dueChecks } from "../../../knowledge/policy/rule-checks.ts";
import type { Match } from "../../../knowledge/policy/verdict.ts";
import type { Findings } from "./after-call.ts";
import { dropStarts } from "./before-call.ts";
import { type Edit, forgetTurn, readTurn, type Turn } from "./turn.ts";
import { holdsAgain, type Version, versionReader } from "./versions.ts";
import { movesSince, policyIn, statusIn, workTreeOf } from "./work-tree.ts";

const isSameText = (a: FileContent, b: FileContent): boolean =>
  "text" in a && "text" in b
    ? a.text.replaceAll("\r\n", "\n") === b.text.replaceAll("\r\n", "\n")
    : !exists(a) && !exists(b);

function uncommittedIn(host: Host, root: string): readonly string[] {
  const repository = host.repository(root);
  return (repository && statusIn(repository)?.uncommitted) ?? [];
}

/** The turn's changes as the agent made them, and as the files are now. A rule counts as broken only if both break it. */
function viewsOf(host: Host, conversation: string, root: string, { edits, reflog }: Turn) {
  const { beforeCommits = "HEAD" } = movesSince(host, host.repository(root), reflog);
  const base: Version = { kind: "commit", id: beforeCommits };
  const names = lazy(() => [...new Set([...edits.keys(), ...uncommittedIn(host, root)])]);
  const reader = lazy(() => versionReader(host, conversation, root, names()));
  const changeOf = (name: string, before: Version, after?: Version): FileChange => ({
    path: join(root, name),
    before: lazy(() => reader()(name, before)),
    committed: lazy(() => reader()(name, base)),
    after: lazy(() => (after ? reader()(name, after) : host.read(join(root, name)))),
  });
  const now = (name: string): FileChange[] => {
    const start = edits.get(name)?.[0]?.before ?? base;
    const change = changeOf(name, start);
    const isAsItWas = holdsAgain(conversation, change.path, start) || isSameText(change.before(), change.after());
    const isAsCommitted = exists(change.committed()) && isSameText(change.committed(), change.after());
    return isAsItWas || isAsCommitted ? [] : [change];
  };
  const own = ({ name, before, after }: Edit): FileChange[] => {
    const change = changeOf(name, before, after);
    return isSameText(change.before(), change.after()) ? [] : [change];
  };
  return {
    /** Only what the agent did. A person's edit splits a file's history, so there may be several sets of changes. */
    own(some: readonly string[]): FileChange[][] {
      const histories = some.map((name) => edits.get(name) ?? []);
      const length = histories.reduce((longest, history) => Math.max(longest, history.length), 0);
      return Array.from({ length }, (_, at) => histories.flatMap((history) => history.slice(at, at + 1).flatMap(own)));
    },
    /** The files as they are now, whoever has changed them since. */
    now: (some: readonly string[]): FileChange[] => some.flatMap(now),
    /** The same for all uncommitted work, against the last commit before the turn. */
    whole: (): FileChange[] => names().map((name) => changeOf(name, base)),
    /** The files that may still hold a change by the agent. */
    changed: (): string[] => [...edits.keys()].filter((name) => now(name).length > 0),
  };
}

function findingsOf(host: Host, policy: Policy, cwd: string, conversation: string | undefined): Findings {
  const root = workTreeOf(host, policy, cwd);
  const applied = policyIn(host, policy, root);
  const excepted = exceptedRules(host, policy, Date.now());
  const checksOn = (names: () => readonly string[]) =>
    dueChecks(host, applied, "stop", () => names().map((name) => join(root, name)), excepted);
  if (!conversation) return { policy: applied, broken: [], checks: checksOn(() => uncommittedIn(host, root)) };

  const turn = readTurn(host, conversation, root);
  const views = viewsOf(host, conversation, root, turn);
  const judged = (judge: typeof judgeFiles, rule: Rule, files: readonly FileChange[]): Match | undefined =>
    judge({ ...policy, rules: [{ ...rule, ask: [] }] }, listedChanges(host, files, views.whole), {
      ...{ host, cwd: applied.root, findSecrets: () => [] },
    }).matches.find(({ doubt }) => !doubt);

  function stillBroken(rule: Rule): Match | undefined {
    const names = [...new Set(turn.reports.flatMap(({ rules, names }) => (rules.includes(rule.id) ? names : [])))];
    const isOwn = views.own(names).some((files) => judged(judgeFiles, rule, files));
    return isOwn ? judged(judgeFiles, rule, views.now(names)) : undefined;
  }
  function unmet(rule: Rule): Match | undefined {
    const sets = rule.require.length > 0 ? views.own([...turn.edits.keys()]) : [];
    const own = sets.map((files) => judged(judgeRequired, rule, files)).find(Boolean);
    // A person may have supplied what is required, or taken the change back.
    return own && judged(judgeRequired, rule, views.whole()) && judged(judgeRequired, rule, views.now(views.changed()));
  }
  const matches = policy.rules.flatMap((rule) =>
    excepted.has(rule.id) ? [] : (stillBroken(rule) ?? unmet(rule) ?? []),
  );
  return {
    policy: applied,
    broken: matches.map((match) => describeBreach(match, policy, "Your work")),
    checks: checksOn(views.changed),
  };
}

/**
 * Judges by `bound`, and by the policies of the subfolders that the agent changed. `conversation` is its folder. Without
 * one, all uncommitted files count as the agent's for checks, and none for rules.
 */
export function judgeFinishedWork(
  host: Host,
  bound: readonly BindingPolicy[],
  cwd: string,
  conversation: string | undefined,
): Findings[] {
  const policies = bound.flatMap(({ policy }) => policy ?? []);
  if (!policies[0]) return [];
  const root = workTreeOf(host, policies[0], cwd);
  const names = conversation ? [...readTurn(host, conversation, root).edits.keys()] : [];
  const below = policiesBelow(
    host,
    bound,
    names.map((name) => join(root, name)),
  );
  return [...policies, ...below].map((policy) => findingsOf(host, policy, cwd, conversation));
}

/** The agent has finished, so its next work starts from the files as they are then. */
export function endTurn(host: Host, conversation: string): void {
  dropStarts(host, conversation);
  forgetTurn(conversation);
}
