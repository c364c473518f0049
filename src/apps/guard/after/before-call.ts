// Before a call runs, notes how the files stand, so that it is blamed only for what it changes.

import type { Effect } from "../../../effects/effect.ts";
import type { Host } from "../../../host/host.ts";
import { rmSync } from "../../../host/machine/fs.ts";
import { basename, dirname, isInside, join, relative } from "../../../host/paths.ts";
import {
  awaitsResult,
  hidesChanges,
  policiesBelow,
  waivedRules,
  worthCopying,
} from "../../../knowledge/policy/after-call.ts";
import { RUNNING_CALLS } from "../../../knowledge/policy/installed-files.ts";
import type { CallVerdict } from "../../../knowledge/policy/judge-call.ts";
import { digest, openConversation } from "../conversation.ts";
import { removeOlderThan, replaceFile } from "../private-files.ts";
import { hasReports, noteThatProjectLooks, projectLooks } from "./turn.ts";
import { stampOf, type Version, versionKeeper } from "./versions.ts";
import { mergeMarks, reflogMark, statusIn, workTreeOf } from "./work-tree.ts";

/** No hook follows a call that a person declines, so its note is dropped after this long. */
const LONGEST_WAIT_MS = 3_600_000;

const OWN_FILE_RULES = /^cerrojo\/(policy-edit|guard-is-for-people)$/;

export interface CallStart {
  readonly version: 1;
  /** The top of the work tree. */
  readonly root: string;
  /** The commit of `HEAD`, if `files` lists all uncommitted files. Absent if the call can change only those in `files`. */
  readonly head?: string;
  readonly files: readonly (readonly [name: string, version: Version])[];
  readonly reflog: number;
  readonly merges: readonly string[];
  /** The ids of the rules that this call was allowed to break. */
  readonly waived: readonly string[];
  /** Whether a change to the policy or the guard is to be reported: the policy is enforced, and nobody approved one. */
  readonly guardsOwnFiles?: boolean;
}

/** One call of a conversation. `id` is the same before the call and after it. */
export interface CallPlace {
  /** The conversation's folder. */
  readonly conversation: string;
  readonly id: string;
  /** The guard is the user's or the managed one. */
  readonly isShared?: boolean;
}

/** The launcher starts no guard after a call while this folder is empty. */
const runningFolder = (conversation: string): string => join(dirname(dirname(conversation)), basename(RUNNING_CALLS));

export const startFile = ({ conversation, id, isShared }: CallPlace): string =>
  join(runningFolder(conversation), `${basename(conversation)}-${digest(id)}.${isShared ? "shared" : "json"}`);

/** Drops the notes of this conversation's calls that never ended, and old notes of any conversation. */
export function dropStarts(host: Host, conversation: string): void {
  const folder = runningFolder(conversation);
  removeOlderThan(host, folder, LONGEST_WAIT_MS);
  for (const { name } of host.list(folder))
    if (name.startsWith(basename(conversation))) rmSync(join(folder, name), { force: true });
}

/** What goes into a stash, or comes out of one, may be anyone's work. */
const usesStash = (effect: Effect): boolean =>
  effect.kind === "run" && effect.program === "git" && /^stash(?! list| show)/.test(effect.operands.join(" "));

const runsCerrojo = (effect: Effect): boolean => effect.kind === "run" && /^cerrojo(@|$)/.test(effect.program);

/**
 * For a call that may go ahead. `willLook` says whether a hook will run after it, and is asked only if the call may
 * change a file that a rule is about. Returns whether a note was left; without one, no git is started.
 */
export function noteStart(
  host: Host,
  place: CallPlace,
  cwd: string,
  { effects, byPolicy }: CallVerdict,
  willLook: () => boolean,
): boolean {
  const policies = byPolicy.flatMap(({ policy }) => policy ?? []);
  if (!policies[0] || effects.some(usesStash)) return false;
  const root = workTreeOf(host, policies[0], cwd);
  const isAwaited = (effect: Effect): boolean =>
    policies.some((policy) => awaitsResult(policy, effect)) || hasReports(host, place.conversation);
  const named = effects.flatMap((effect) =>
    (effect.kind === "write" || effect.kind === "delete") &&
    isInside(root, effect.path) &&
    !effect.path.includes("/.git/") &&
    isAwaited(effect)
      ? relative(root, effect.path)
      : [],
  );
  const isHidden = effects.some(hidesChanges);
  if ((!isHidden && named.length === 0) || !willLook()) return false;
  const repository = host.repository(root);
  // The launcher looks for a shared guard's notes in git's folder alone.
  if (place.isShared && (!repository || projectLooks(host, place.conversation))) return false;
  const status = repository && isHidden ? statusIn(repository) : undefined;
  const names = status?.uncommitted ?? [...new Set(named)];
  if (!status && names.length === 0) return false;

  openConversation(host, place.conversation);
  if (!place.isShared) noteThatProjectLooks(host, place.conversation);
  const below = policiesBelow(
    host,
    byPolicy,
    names.map((name) => join(root, name)),
  );
  const keep = versionKeeper(place.conversation, worthCopying(host, [...policies, ...below]));
  const start: CallStart = {
    version: 1,
    root,
    head: status?.head,
    reflog: reflogMark(host, repository),
    merges: mergeMarks(host, repository),
    files: [
      ...names.map((name) => [name, keep(join(root, name))] as const),
      // An ignored file may hold a secret, so it is not copied.
      ...(status?.ignored ?? []).map((name) => [name, stampOf(join(root, name))] as const),
    ],
    waived: byPolicy.flatMap(({ policy, matches }) => (policy ? waivedRules(host, policy, effects, matches) : [])),
    guardsOwnFiles:
      policies[0].mode === "enforce" &&
      !effects.some(runsCerrojo) &&
      !byPolicy.some(({ matches }) => matches.some(({ rule }) => OWN_FILE_RULES.test(rule.id))),
  };
  removeOlderThan(host, runningFolder(place.conversation), LONGEST_WAIT_MS);
  replaceFile(startFile(place), JSON.stringify(start));
  return true;
}
