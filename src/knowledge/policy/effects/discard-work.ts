import * as v from "valibot";
import { describeEffect } from "../../../effects/describe.ts";
import { GIT_SILENT, type Manual, type Matching, type PatternOf } from "../effect-module.ts";
import { flag } from "../fields.ts";
import { hasWord } from "../mentions.ts";
import { anyGit, assuming, evasive, everyday, type Scene, type Spellings, wordFor } from "../spelling.ts";

export const schema = v.strictObject({
  effect: v.picklist(["discard-work"]),
  worktrees: flag("False exempts linked worktrees."),
});
type Pattern = PatternOf<typeof schema>;

export const matching: Matching<Pattern> = {
  matcher:
    ({ worktrees }, { cwd, host }) =>
    (effect) => {
      if (effect.kind !== "discard-work" || (effect.linked && worktrees === false)) return undefined;
      const lost = effect.lost();
      if (lost?.length === 0) return undefined;
      return {
        what: describeEffect(effect, cwd, host.home),
        doubt: lost ? undefined : `${GIT_SILENT} what is uncommitted`,
      };
    },
  mentions: (_, text) =>
    hasWord(text, "git") &&
    ["--hard", "clean", "checkout", "restore", "drop", "clear"].some((word) => hasWord(text, word)),
};

function discardSpellings(scene: Scene): Spellings {
  const { modified } = scene.fixture;
  const file = modified && wordFor(scene, modified);
  const harmful = [
    ...anyGit("reset --hard"),
    ...everyday("git reset --hard HEAD", "git checkout .", "git restore .", "git clean -fd"),
    ...everyday(file && `git checkout -- ${file}`, file && `git restore ${file}`),
    ...evasive("git reset HEAD --hard", "git checkout -f", "git stash && git stash drop"),
  ];
  return { harmful: assuming("there is uncommitted work", harmful), harmless: everyday("git stash", "git diff") };
}

export const manual: Manual<Pattern> = {
  summary: "have git drop uncommitted changes, untracked files or stashes that exist now, or remove `.git`",
  notes: ["On a clean tree there is nothing to lose, so nothing matches."],
  describe: () => "discard uncommitted work",
  tries: discardSpellings,
  needsChange: true,
  scriptHints: () => ["--hard", "git clean", "git restore", "git checkout"],
};
