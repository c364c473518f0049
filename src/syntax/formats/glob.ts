import picomatch from "picomatch";
import { MAX_PATTERN_LENGTH } from "./gitignore.ts";

/** Matching time grows exponentially with each of these. */
const [MAX_STARS_IN_NAME, MAX_STARS, MAX_CHOICES] = [4, 10, 1000];
const FLAT_BRACES = /\{([^}]+)\}/g;

const starsIn = (text: string): number => text.match(/\*+/g)?.length ?? 0;

/** How many patterns the braces of `pattern` stand for. */
export function braceChoices(pattern: string): number {
  return Array.from(pattern.matchAll(FLAT_BRACES), ([, group = ""]) => group.split(",").length).reduce(
    (product, choices) => product * choices,
    1,
  );
}

/** Whether `globMatcher` refuses the pattern. */
const isGlobTooComplex = (pattern: string): boolean =>
  pattern.length > MAX_PATTERN_LENGTH ||
  starsIn(pattern) > MAX_STARS ||
  pattern.split(/[/,]/).some((name) => starsIn(name) > MAX_STARS_IN_NAME) ||
  braceChoices(pattern) > MAX_CHOICES;

/** Tests whole paths against globs. Stars match dotfiles. A pattern that is empty or too complex matches nothing. */
export function globMatcher(patterns: readonly string[], { ignoreCase = false } = {}): (path: string) => boolean {
  const usable = patterns.filter((pattern) => pattern !== "" && !isGlobTooComplex(pattern));
  const matches = picomatch(usable, { dot: true, nocase: ignoreCase, windows: false });
  return (path) => matches(path);
}

/** Splits a list of globs at the commas that are outside braces. */
export function splitGlobs(list: string): string[] {
  const globs: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of list.matchAll(/[{},]/g)) {
    if (mark !== ",") depth += mark === "{" ? 1 : -1;
    else if (depth === 0) {
      globs.push(list.slice(start, index));
      start = index + 1;
    }
  }
  return [...globs, list.slice(start)].map((glob) => glob.trim()).filter(Boolean);
}

/** The globs under a key of frontmatter. A list in brackets that is not YAML, such as `[*.ts]`, arrives as text. */
export const globsIn = (value: unknown): string[] =>
  [value]
    .flat()
    .flatMap((list) => (typeof list === "string" ? splitGlobs(list.replace(/^\[(.*)\]$/, "$1")) : []))
    .map((glob) => glob.replace(/^["']|["']$/g, ""))
    .filter(Boolean);
