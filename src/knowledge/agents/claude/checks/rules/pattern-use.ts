import type { Project } from "../../../../../analysis/checks/project.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { relative } from "../../../../../host/paths.ts";
import { hasTooManyGlobstars, type RulePattern, ruleMatcher } from "../../rules.ts";

const lowerCaseFiles = memoize((files: readonly string[]) => files.map((file) => file.toLowerCase()));

/** Whether a gitignore line matches a file of the project below `base`. */
const lineTester = memoize((project: Project) =>
  memoize((question: string): boolean => {
    const [prefix = "", line = ""] = question.toLowerCase().split("\0");
    // Testing the pattern's literal parts first rules out most files much faster than the matcher.
    const pieces = line.split(/\\.|\[.*\]|\/?[*?]+\/?|^\/|\/$/).filter(Boolean);
    const matches = ruleMatcher([line]);
    return lowerCaseFiles(project.files()).some(
      (file) =>
        file.startsWith(prefix) && pieces.every((piece) => file.includes(piece)) && matches(file.slice(prefix.length)),
    );
  }),
);

export function matchesAFile(project: Project, base: string, lines: readonly string[]): boolean {
  const prefix = base === project.root ? "" : `${relative(project.root, base)}/`;
  return lines.some((line) => lineTester(project)(`${prefix}\0${line}`));
}

/** Ways to write a pattern that never match, each with its rewriting. */
const FAULTS: readonly [RegExp, string, ((written: string) => string[])?][] = [
  [/^\.\//, "a leading `./` never matches", (written) => [written.slice(1)]],
  [/^\.\.\//, "patterns start from the folder that holds .claude", (written) => [written.replace(/^(\.\.\/)+/, "")]],
  [/^\[.*\]$/, "without quotes around each pattern, the whole list is read as one"],
  [/\\[\w*]/, "a backslash does not separate folders", (written) => [written.replaceAll("\\", "/")]],
  [/\n|\*\S* +\S/, "only commas separate patterns", (written) => written.split(/\s+/)],
  [/[@+!?]\([^)]*\)|\([^)|]*\|/, "`(a|b)` is not understood, only `{a,b}`"],
  [/\{[^}]*\.\./, "ranges are not expanded"],
  [
    /(?<!\\)\[(?:\.{3})?[A-Za-z]{2,}\](?:\/|$)/,
    "square brackets are read as a character class",
    (written) => [written.replace(/[[\]]/g, "\\$&")],
  ],
];

/** The mistake that keeps a pattern from matching, and what to write instead. */
export function faultOf({ written, overBudget }: RulePattern): { because: string; instead?: string[] } | undefined {
  if (overBudget) return { because: "a rule's braces may expand to only 1,000 patterns in all" };
  if (hasTooManyGlobstars(written)) return { because: "cerrojo does not try a pattern with more than five `**`" };
  const [, because, rewrite] = FAULTS.find(([pattern]) => pattern.test(written)) ?? [];
  return because ? { because, instead: rewrite?.(written) } : undefined;
}
