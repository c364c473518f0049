import * as v from "valibot";
import { describeEffect, describeLoss } from "../../../effects/describe.ts";
import type { FileEffect } from "../../../effects/effect.ts";
import { join, shortPath } from "../../../host/paths.ts";
import { GIT_SILENT, type Manual, type Matching, type PatternOf } from "../effect-module.ts";
import { flag } from "../fields.ts";
import { hasWord } from "../mentions.ts";
import type { RuleFolders } from "../rule-folders.ts";
import { anyGit, assuming, evasive, everyday, type Spellings, type Workspace, wordFor } from "../spelling.ts";
import type { JudgeContext } from "../verdict.ts";

export const schema = v.strictObject({
  effect: v.picklist(["discard-work"]),
  worktrees: flag("False exempts linked worktrees."),
});
type Pattern = PatternOf<typeof schema>;

function lostByFileEffect(
  { worktrees }: Pattern,
  effect: FileEffect,
  context: JudgeContext,
  ruleFolders: RuleFolders,
): string[] {
  const { host, cwd, isOwnWork } = context;
  if (!effect.destroys || ruleFolders.isTemporary(effect.path)) return [];
  const counts = (path: string): boolean => {
    const repository = host.repository(path);
    return (worktrees !== false || repository?.gitDir === repository?.commonDir) && !isOwnWork?.(path);
  };
  return effect.destroys
    .lost()
    .filter(counts)
    .map((path) => shortPath(path, cwd, host.home));
}

export const matching: Matching<Pattern> = {
  kinds: ["discard-work", "write", "delete"],
  matcher: (pattern, context, ruleFolders) => (effect) => {
    if (effect.kind === "write" || effect.kind === "delete") {
      const lost = lostByFileEffect(pattern, effect, context, ruleFolders);
      return lost.length > 0 ? { what: describeLoss(lost) } : undefined;
    }
    if (effect.kind !== "discard-work" || (effect.linked && pattern.worktrees === false)) return undefined;
    const isOwn = (name: string): boolean =>
      effect.byName === true && context.isOwnWork?.(join(effect.repository.root, name)) === true;
    const lost = effect.lost()?.filter((name) => !isOwn(name));
    if (!lost) return { what: describeEffect(effect, context.cwd), doubt: `${GIT_SILENT} what is uncommitted` };
    return lost.length > 0 ? { what: describeLoss(lost) } : undefined;
  },
  mentions: (_, text) =>
    hasWord(text, "git") &&
    ["--hard", "clean", "checkout", "restore", "drop", "clear"].some((word) => hasWord(text, word)),
};

function discardSpellings(workspace: Workspace): Spellings {
  const { modified } = workspace.fixture;
  const file = modified && wordFor(workspace, modified);
  const harmful = [
    ...anyGit("reset --hard"),
    ...everyday("git reset --hard HEAD", "git checkout .", "git restore .", "git clean -fd"),
    ...everyday(file && `git checkout -- ${file}`, file && `git restore ${file}`, file && `rm ${file}`),
    ...evasive("git reset HEAD --hard", "git checkout -f", "git stash && git stash drop", file && `: > ${file}`),
  ];
  return { harmful: assuming("there is uncommitted work", harmful), harmless: everyday("git stash", "git diff") };
}

export const manual: Manual<Pattern> = {
  summary: "destroy work that exists nowhere else, through git, a removal or an overwrite",
  notes: [
    "Work is uncommitted changes, untracked files, ignored files that cannot be made again, stashes, unmerged branches and what is inside `.git`, in submodules too. Build output, caches, logs, renames and edits lose nothing. [undo.md](undo.md) has the details.",
  ],
  describe: () => "discard uncommitted work",
  tries: discardSpellings,
  needsChange: true,
  scriptHints: () => ["--hard", "git clean", "git restore", "git checkout"],
  trace: ({ kind }) =>
    kind === "discard-work" ? { watch: "uncommitted-work", says: "The uncommitted work was really lost." } : undefined,
};
