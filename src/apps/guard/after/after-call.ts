// Once a call has run, judges what it really changed. The guard's hook and `cerrojo run` both come here.

import { type FileChange, listedChanges } from "../../../effects/changes.ts";
import type { Host } from "../../../host/host.ts";
import { succeeds } from "../../../host/if-possible.ts";
import { lazy } from "../../../host/lazy.ts";
import { unlinkSync } from "../../../host/machine/fs.ts";
import { isInside, join } from "../../../host/paths.ts";
import { policiesBelow, worthCopying } from "../../../knowledge/policy/after-call.ts";
import { describeBreach, describeUnsureBreach } from "../../../knowledge/policy/after-call-report.ts";
import type { BindingPolicy } from "../../../knowledge/policy/binding.ts";
import { judgeFiles } from "../../../knowledge/policy/judge-files.ts";
import { exceptedRules, readState } from "../../../knowledge/policy/local-state.ts";
import { type Breach, ownBreaches } from "../../../knowledge/policy/own-changes.ts";
import type { Policy } from "../../../knowledge/policy/policy.ts";
import { type DueCheck, dueChecks } from "../../../knowledge/policy/rule-checks.ts";
import { appendToLog, type LoggedCall } from "../log.ts";
import { noteResults, writtenByOthers } from "../undo/own-work.ts";
import { type CallPlace, type CallStart, startFile } from "./before-call.ts";
import { changesOfCall } from "./call-changes.ts";
import { projectLooks, readTurn, recordChanges, recordReport } from "./turn.ts";
import { stampOf, statusOf, type Version, versionKeeper, versionReader } from "./versions.ts";
import { policyIn, workTreeOf } from "./work-tree.ts";

/** After this long, a changed file may be a person's work: saved while they were asked about the call, or while it ran. */
const LONG_CALL_SECONDS = 10;

/** The rules of one policy that the agent's work breaks, and the checks that are due. */
export interface Findings {
  /** As it applies in the agent's work tree. */
  readonly policy: Policy;
  /** A text for each rule that is broken, with secrets not yet masked. */
  readonly broken: readonly string[];
  /** For the caller to run. */
  readonly checks: readonly DueCheck[];
}

interface EndedCall extends CallPlace, LoggedCall {
  /** The call ran no earlier than this. What changed before, as while a person was asked about it, is not its doing. */
  readonly began?: number;
}

/** A policy that stands in for a missing or broken one runs no checks: they were written for another commit. */
const usable = ({ policy, standsIn }: BindingPolicy): Policy | [] =>
  policy && standsIn ? { ...policy, rules: policy.rules.map((rule) => ({ ...rule, when: [] })) } : (policy ?? []);

/** Empty for a call whose start was not noted. Watch mode only logs. */
export function judgeEndedCall(
  host: Host,
  policiesIn: (tree: string) => readonly BindingPolicy[],
  call: EndedCall,
): Findings[] {
  const { conversation } = call;
  const start = readState(host, startFile(call)) as CallStart | undefined;
  // By the disk's clock, which lags behind `Date.now()`.
  const noted = statusOf(startFile(call))?.ctimeMs;
  // Two registrations may run this at once. The one that removes the note answers.
  if (!start || !succeeds(() => unlinkSync(startFile(call)))) return [];
  if (call.isShared && projectLooks(host, conversation)) return [];
  const began = Math.max(Number(noted), call.began ?? 0);
  const { root } = start;
  const seconds = Math.round((Date.now() - began) / 1000);
  const { base, earlier, ignored, ...changed } = changesOfCall(host, conversation, start, began);
  const isOthers = writtenByOthers(host, conversation, began);
  const files = changed.files.filter(({ name }) => !isOthers(join(root, name)));
  if (files.length === 0) return [];

  const names = files.map(({ name }) => name);
  const paths = names.map((name) => join(root, name));
  const bound = policiesIn(root);
  const policies = [...bound.flatMap(usable), ...policiesBelow(host, bound, paths)];
  const binding = policies.filter((policy) => workTreeOf(host, policy, root) === root);
  const turn = readTurn(host, conversation, root);
  const keep = versionKeeper(conversation, worthCopying(host, binding));
  const edits = files.map((file) => ({
    ...file,
    after: (ignored.includes(file.name) ? stampOf : keep)(join(root, file.name)),
  }));
  recordChanges(host, conversation, { root, reflog: start.reflog, edits });

  const read = versionReader(host, conversation, root, [...new Set([...names, ...earlier])]);
  const changeOf = (name: string, before?: Version): FileChange => {
    const after = lazy(() => host.read(join(root, name)));
    const committed = lazy(() => read(name, { kind: "commit", id: base }));
    return { path: join(root, name), before: before ? lazy(() => read(name, before)) : after, committed, after };
  };
  // Deleting a file that the agent itself created in this turn breaks no rule.
  const takesBack = (name: string): boolean => {
    const first = turn.edits.get(name)?.[0];
    const content = first && !statusOf(join(root, name)) ? read(name, first.before) : undefined;
    return content !== undefined && "problem" in content && content.problem === "missing";
  };
  const judged = files.filter(({ name }) => !takesBack(name)).map(({ name, before }) => changeOf(name, before));

  return binding.flatMap((policy) => {
    const excepted = exceptedRules(host, policy, Date.now());
    const rules = policy.rules.filter(({ id }) => !start.waived.includes(id) && !excepted.has(id));
    const applied = policyIn(host, policy, root);
    const inside = judged.filter(({ path }) => isInside(applied.root, path));
    const changes = listedChanges(host, inside, () => earlier.map((name) => changeOf(name)));
    const { matches } = judgeFiles({ ...policy, rules }, changes, { host, cwd: applied.root, findSecrets: () => [] });
    const found = matches.filter(({ doubt }) => !doubt);
    const own = start.guardsOwnFiles && policy === binding[0] ? ownBreaches(applied, inside) : [];
    for (const { rule, what } of [...own, ...found])
      appendToLog(host, policy.root, call, { outcome: "found", rule: rule.id, what, chain: [] });
    const isLong = seconds >= LONG_CALL_SECONDS;
    const describe = (breach: Breach): string =>
      isLong ? describeUnsureBreach(breach, policy, seconds) : describeBreach(breach, policy, "The call");
    // The call may itself have switched the policy to watching.
    if (policy.mode === "watch")
      return own.length > 0 ? { policy: applied, broken: own.map(describe), checks: [] } : [];
    // This lets the agent take the change back with `git restore`, which must not destroy a person's edit.
    if (found.length > 0 && !isLong) noteResults(host, conversation, judged);
    // Only these are judged again before the agent finishes. An ask is for a person to settle, and the files cannot
    // show that an `unless-via` script has been run since.
    const held = found.filter(({ answer, rule }) => answer === "deny" && rule.unlessVia.length === 0);
    if (held.length > 0) recordReport(host, conversation, { rules: held.map(({ rule }) => rule.id), names });
    return {
      policy: applied,
      broken: [...own, ...found].map(describe),
      // A shared guard also serves repositories that nobody has trusted, so it runs none of their commands.
      checks: call.isShared ? [] : dueChecks(host, applied, "edit", () => paths, excepted),
    };
  });
}
