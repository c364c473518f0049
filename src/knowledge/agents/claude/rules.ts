import type { Host } from "../../../host/host.ts";
import { lazy, memoize } from "../../../host/lazy.ts";
import { walk } from "../../../host/walk.ts";
import { gitignoreMatcher } from "../../../syntax/formats/gitignore.ts";
import { braceChoices, splitGlobs } from "../../../syntax/formats/glob.ts";
import type { Markdown } from "../../../syntax/markdown/markdown.ts";

export interface RulePattern {
  readonly written: string;
  readonly line: number;
  /** The gitignore lines that the client makes of it. */
  readonly lines: readonly string[];
  /** Its braces are left as they are, so it matches nothing. */
  readonly overBudget: boolean;
}

/** The `paths` of a rule or a skill. */
export interface PathScope {
  readonly patterns: readonly RulePattern[];
  /** `path` is relative to the folder that holds `.claude`. */
  matches(path: string): boolean;
}

const BRACE_BUDGET = 1000;
/** Our own limit, not the client's: expanding braces takes quadratic time in the pattern's length. */
const MAX_PATTERN_LENGTH = 10_000;
const BRACE_BUDGET_CHARACTERS = 4 * 1024 * 1024;

/** Inner groups come first. The client knows no ranges. */
function expandBraces(pattern: string): string[] {
  const expanded: string[] = [];
  const pending = [pattern];
  for (let next = pending.pop(); next !== undefined && expanded.length < BRACE_BUDGET; next = pending.pop()) {
    const [, before, group, after] = /^(.*?)\{([^{}]+)\}(.*)$/s.exec(next) ?? [];
    if (group === undefined) expanded.push(next);
    else
      pending.push(
        ...group
          .split(",")
          .map((choice) => before + choice.trim() + after)
          .reverse(),
      );
  }
  return expanded;
}

/** Where the client departs from git: sets never negate and have no classes, and some runs of stars differ. */
const asGitignoreLine = (line: string): string =>
  line
    .replace(/(?<!\\)\[([!^])/g, "[\\$1")
    .replaceAll("[[:", "[\\[:")
    .replace(/\*{3,}/g, "*")
    .replace(/^\/?([^!].*)\/\*\*\/$/, "/$1/");

/** Our limit: matching takes exponential time in their number. */
export const hasTooManyGlobstars = (line: string): boolean => line.split("**/").length > 6;

/** Whether paths match these lines as the client tries them. */
export const ruleMatcher = (lines: readonly string[]): ((path: string) => boolean) =>
  gitignoreMatcher(lines.filter((line) => !hasTooManyGlobstars(line)).map(asGitignoreLine), { ignoreCase: true });

/** Undefined for a file that applies everywhere. */
export const pathScopeOf = memoize((markdown: Markdown): PathScope | undefined => {
  if (!markdown.text.slice(0, markdown.bodyStart).includes("paths")) return undefined;
  const { frontmatter } = markdown;
  const left = { patterns: BRACE_BUDGET, characters: BRACE_BUDGET_CHARACTERS };
  const patterns = [frontmatter.fields.paths].flat().flatMap((item, index) =>
    [item]
      .flat()
      .flatMap((text) => (typeof text === "string" ? splitGlobs(text) : []))
      .map((written): RulePattern => {
        const choices = written.length <= MAX_PATTERN_LENGTH && /\{[^}]+\}/.test(written) ? braceChoices(written) : 0;
        const overBudget =
          written.length > MAX_PATTERN_LENGTH || choices > left.patterns || choices * written.length > left.characters;
        if (!overBudget) {
          left.patterns -= choices;
          left.characters -= choices * written.length;
        }
        const lines = (overBudget ? [written] : expandBraces(written)).map((line) => line.replace(/\/\*\*$/, ""));
        return { written, line: frontmatter.lineOf(["paths", index]), lines: lines.filter(Boolean), overBudget };
      }),
  );
  const lines = patterns.flatMap((pattern) => pattern.lines);
  if (lines.every((line) => line === "**")) return undefined;
  const matcher = lazy(() => ruleMatcher(lines));
  return { patterns, matches: (path) => matcher()(path) };
});

/** Every file below a `.claude/rules` folder, whatever its name. The client reads those whose real name ends in `.md`. */
export const filesAmongRules = (host: Host, folder: string): string[] => [...walk(host, folder, { followLinks: true })];
