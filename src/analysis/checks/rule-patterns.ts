import { removalsOf } from "../../host/history.ts";
import { extname, join, relative } from "../../host/paths.ts";
import { firstOf } from "../../syntax/formats/wording.ts";
import { type Claim, sharedCause } from "./check.ts";
import { isKit } from "./dotfiles.ts";
import type { Project } from "./project.ts";
import { causedBy } from "./stale/paths/claim.ts";
import { isBelow, treeOf } from "./stale/tree.ts";
import { inCode } from "./wording.ts";

/** A path that the pattern would match, to ask git whether it ignores such files. */
export const sampleOf = (base: string, line: string): string =>
  join(base, line.replace(/\*\*\//g, "").replace(/\[[^\]]*\]|[*?]+/g, "x"));

/** The part of a pattern before the first name with a wildcard, from the root. Undefined if it has no such part. */
function fixedPartOf({ root }: Project, base: string, pattern: string): string | undefined {
  const fixed = pattern.replace(/(?:^|\/)[^/]*[*?[{].*/, "");
  return fixed ? relative(root, join(base, fixed)) : undefined;
}

/** Whether the pattern picks out some files of a language that its folder has, such as the tests in `src/`. */
function narrowsFolder(project: Project, folder: string, pattern: string): boolean {
  const endings = /\.\{?([\w,]+)\}?$/.exec(pattern)?.[1]?.split(",") ?? [];
  return project.files().some((file) => isBelow(folder, file) && endings.includes(extname(file).slice(1)));
}

/**
 * How to report a rule whose patterns match no file. It is a warning if git shows the files removed, or if each pattern
 * names a place that the project lacks. Other patterns come in stock rules, wait for files, or mark forbidden ones.
 */
export function judgeUnmatched(
  project: Project,
  base: string,
  patterns: readonly string[],
  matches: (path: string) => boolean,
): Partial<Claim> {
  // A bare name, such as `*.pyi`, says nothing of a place.
  const paths = patterns.filter((pattern) => pattern.includes("/"));
  const places = paths.map((pattern) => fixedPartOf(project, base, pattern));
  const asked = places.filter((place) => place !== undefined);
  const removals = project.repository ? [...removalsOf(project.repository, asked).values()] : [];
  const removal = removals.find(({ files }) => files.some((file) => matches(relative(base, join(project.root, file)))));
  if (removal) return causedBy(removal);
  const isLacking =
    paths.length > 0 &&
    !isKit(project) &&
    // Reports and plans are written during a task, and often never committed.
    !paths.every((path) => path.endsWith(".md")) &&
    places.every((place, index) => place && !narrowsFolder(project, place, paths[index] ?? ""));
  return { ...sharedCause("dead pattern"), severity: isLacking ? undefined : "info" };
}

const SMALLEST_LIBRARY = 10;

/**
 * Of the rules with patterns that match nothing, those that are written for other projects: there are many, and each
 * is built from a page in the repository's own `rules/` folder.
 */
export function libraryAmong(project: Project, unmatched: readonly string[]): ReadonlySet<string> {
  const isSource = (path: string): boolean => /^rules\/.*\.mdc?$/.test(path);
  const built = unmatched.filter((path) => treeOf(project).withStemOf(path).some(isSource));
  return new Set(built.length >= SMALLEST_LIBRARY ? built : []);
}

const MOST_NAMED = 4;

/** Such as "`a` or `b` or 3 more". */
export const anyOf = (patterns: readonly string[]): string =>
  firstOf(patterns.map(inCode), MOST_NAMED, (count) => `${count} more`).join(" or ");
