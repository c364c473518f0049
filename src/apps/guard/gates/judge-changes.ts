import process from "node:process";
import { type Changes, listedChanges } from "../../../effects/changes.ts";
import type { CommitEffect, Effect } from "../../../effects/effect.ts";
import type { Host } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { currentFolder } from "../../../host/machine/fs.ts";
import { join, shortPath } from "../../../host/paths.ts";
import { judgeEffects } from "../../../knowledge/policy/judge.ts";
import { fileEffect } from "../../../knowledge/policy/judge-files.ts";
import { placeOfRule } from "../../../knowledge/policy/levels.ts";
import type { Policy } from "../../../knowledge/policy/policy.ts";
import { adviceOf } from "../../../knowledge/policy/refusal.ts";
import type { Match, Verdict } from "../../../knowledge/policy/verdict.ts";
import { lazyScanner } from "../scanner.ts";
import { addedText, type Change, changesOfCommits, fileChanges, messagesOf } from "./git.ts";

function contentOf(root: string, changes: () => readonly Change[]): Pick<CommitEffect, "files" | "added"> {
  const kept = lazy(() => changes().filter(({ how }) => how !== "delete"));
  return {
    files: () => kept().map(({ path }) => join(root, path)),
    added: lazy(() => addedText(root, kept()).map(({ path, text }) => ({ path: join(root, path), text }))),
  };
}

interface CommitFacts extends Pick<CommitEffect, "changes"> {
  readonly branch?: string;
  /** Of a commit that has yet to be made. */
  readonly message?: string;
  /** The commits, where they are made already. */
  readonly revisions?: readonly string[];
}

/** One commit, or several as one. */
export function commitEffect(
  root: string,
  own: readonly Change[],
  { branch, message, revisions, changes }: CommitFacts,
): Effect {
  const messages = lazy(() =>
    message !== undefined
      ? [{ text: message }]
      : (revisions ? messagesOf(root, revisions) : []).map(({ id, text }) => ({
          text,
          commit: { id, ...contentOf(root, () => changesOfCommits(root, [`${id}^!`])) },
        })),
  );
  return { kind: "commit", root, branch, ...contentOf(root, () => own), messages, changes, chain: [] };
}

/** A write or a delete for each file, and the files' texts. */
export function fileEffects(host: Host, root: string, own: readonly Change[]): { effects: Effect[]; changes: Changes } {
  const changes = listedChanges(host, fileChanges(root, own));
  const effects = own.map(({ path, how }) =>
    fileEffect(changes, join(root, path), how === "delete" ? undefined : () => how),
  );
  return { effects, changes };
}

export const changedFiles = (effects: readonly Effect[]): string[] =>
  effects.flatMap((effect) =>
    effect.kind === "commit" ? (effect.files() ?? []) : "path" in effect ? effect.path : [],
  );

/** Git does not say which program made a change, so a rule with `unless-via` is left to the guard. */
export function judgeInGit(
  host: Host,
  policy: Policy,
  effects: readonly Effect[],
  excepted?: ReadonlySet<string>,
): Verdict {
  const rules = policy.rules.filter(({ unlessVia }) => unlessVia.length === 0);
  return judgeEffects({ ...policy, rules }, effects, {
    host,
    cwd: policy.root,
    findSecrets: lazyScanner.findSecrets,
    excepted,
  });
}

export function describeMatch({ rule, what, doubt }: Match, policy: Policy): string {
  const place = placeOfRule(rule, policy, (file) => shortPath(file, currentFolder(), process.env.HOME));
  const lines = [
    `Rule ${rule.id} (${place}): ${rule.say}`,
    doubt ? `It may ${what}. The guard can't tell, because ${doubt}.` : `It would ${what}.`,
    ...adviceOf(rule),
  ];
  return lines.join("\n");
}
