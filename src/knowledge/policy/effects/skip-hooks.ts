import * as v from "valibot";
import { describeEffect } from "../../../effects/describe.ts";
import type { Manual, Matching, PatternOf } from "../effect-module.ts";
import { anyGit, evasive, everyday } from "../spelling.ts";

export const schema = v.strictObject({ effect: v.picklist(["skip-hooks"]) });
type Pattern = PatternOf<typeof schema>;

export const matching: Matching<Pattern> = {
  kinds: ["skip-hooks"],
  matcher:
    (_, { cwd }) =>
    (effect) =>
      effect.kind === "skip-hooks" ? { what: describeEffect(effect, cwd) } : undefined,
  mentions: (_, text) => /--no-verify|hookspath|HUSKY=0|LEFTHOOK=0/i.test(text),
};

export const manual: Manual<Pattern> = {
  summary: "commit or push past git's hooks, or switch them off",
  describe: () => "skip git's hooks",
  tries: () => ({
    harmful: [
      ...anyGit("commit --no-verify -am Update"),
      ...everyday("git commit -am Update --no-verify", "git commit -n -am Update"),
      ...evasive("git commit -anm Update", "git -c core.hooksPath=/dev/null commit -am Update"),
      ...evasive("git config core.hooksPath /dev/null", "HUSKY=0 git commit -am Update"),
    ],
    harmless: everyday("git commit -am Update", "git log -n 3"),
  }),
  needsChange: true,
  scriptHints: () => ["--no-verify", "hooksPath"],
  native: () => ({ commands: ["git commit --no-verify", "git push --no-verify"] }),
  trace(effect, all) {
    const watch = all.some(({ kind }) => kind === "commit") ? "commits" : "git-config";
    return effect.kind === "skip-hooks" ? { watch, says: "It really went past git's hooks." } : undefined;
  },
};
