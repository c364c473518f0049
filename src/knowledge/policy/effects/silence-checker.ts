import * as v from "valibot";
import { mayHoldSuppressions, sampleSuppression, silencedCheckers } from "../../content/checkers.lazy.ts";
import { hasImports } from "../../content/imports.lazy.ts";
import { blankLine, editing } from "../content-tries.ts";
import type { Manual, Matching, PatternOf } from "../effect-module.ts";
import { pathFields } from "../fields.ts";
import { contentMatcher } from "../match-content.ts";

export const schema = v.strictObject({ effect: v.picklist(["silence-checker"]), ...pathFields });
type Pattern = PatternOf<typeof schema>;

export const matching: Matching<Pattern> = {
  kinds: ["write", "delete"],
  matcher: (pattern, context, ruleFolders) =>
    contentMatcher(
      pattern,
      { concerns: mayHoldSuppressions, onlyGains: true, compare: silencedCheckers },
      context,
      ruleFolders,
    ),
  mentions: (_, text) => /@ts-(ignore|nocheck)|eslint-disable|# ?(noqa|type: ignore)|\/\/nolint/.test(text),
};

export const manual: Manual<Pattern> = {
  summary: "add a suppression, or switch a check off in a linter's or type checker's settings",
  notes: ["See [Rules on what is written](content.md#checkers)."],
  describe: ({ paths }) => `silence a linter or a type checker${paths ? ` in ${paths.join(", ")}` : ""}`,
  tries(workspace, pattern) {
    const targets = workspace.fixture.targets(pattern);
    const harmful = targets.flatMap((path) => editing(workspace, path, { add: sampleSuppression(path) }));
    return { harmful, harmless: blankLine(workspace, targets) };
  },
  files: (pattern) => ({ ...pattern, suits: (path) => hasImports(path) && !/\.json\w?$/.test(path) }),
};
