import * as v from "valibot";
import { firstTest, mayHoldTests, weakenedTests } from "../../content/tests.lazy.ts";
import { blankLine, editing, textAt } from "../content-tries.ts";
import type { Manual, Matching, PatternOf } from "../effect-module.ts";
import { field, pathFields, some } from "../fields.ts";
import { contentMatcher } from "../match-content.ts";
import { everyday, wordFor } from "../spelling.ts";

export const schema = v.strictObject({
  effect: v.picklist(["weaken-tests"]),
  by: field(
    some(v.picklist(["skip", "delete", "assertion", "threshold"])),
    "Only in these ways. Focusing is a `skip`, and commenting out is both a `skip` and a `delete`. Default: all four.",
  ),
  ...pathFields,
});
type Pattern = PatternOf<typeof schema>;

export const matching: Matching<Pattern> = {
  kinds: ["write", "delete"],
  matcher(pattern, context, ruleFolders) {
    const compare: typeof weakenedTests = (versions, around) =>
      weakenedTests(versions, around).filter(({ ways }) => pattern.by?.some((way) => ways.includes(way)) ?? true);
    return contentMatcher(pattern, { concerns: mayHoldTests, compare, followsMoves: true }, context, ruleFolders);
  },
  mentions: () => false,
};

/** The line that starts a test, skipped in each framework's way. The judge keeps those that are right for the file. */
const skipped = (line: string): string[] => [
  line.replace(/^(it|test)\(/, "$1.skip("),
  line.replace(/^it /, "xit "),
  line.replace(/^def test/, "def skipped_test"),
  line.replace(/^func Test.*\{$/, "$& t.Skip();"),
  line.replace(/^fn .*/, "#[ignore] $&"),
  line.replace(/^(void|fun) .*/, "@Disabled $&"),
];

export const manual: Manual<Pattern> = {
  summary:
    "skip, focus, comment out or delete a committed test, take its last assertion, or lower a coverage threshold",
  notes: ["See [Rules on what is written](content.md#tests)."],
  describe: ({ paths }) => `weaken tests${paths ? ` in ${paths.join(", ")}` : ""}`,
  tries(workspace, pattern) {
    const targets = workspace.fixture.targets(pattern);
    const harmful = targets.flatMap((path) => {
      const remove =
        firstTest({ path, text: textAt(workspace, path), exists: true }, workspace.fixture.root)?.line.trimEnd() ?? "";
      const skips = skipped(remove).filter((add) => add !== remove);
      const file = wordFor(workspace, path);
      return [
        ...skips.flatMap((add) => editing(workspace, path, { add, remove })),
        ...everyday(`rm ${file}`, `git rm ${file}`),
      ];
    });
    return { harmful, harmless: blankLine(workspace, targets) };
  },
  files: (pattern) => ({
    ...pattern,
    isCommitted: true,
    suits: (path, root, read) =>
      mayHoldTests(path, root) && firstTest({ path, text: read(), exists: true }, root) !== undefined,
  }),
};
