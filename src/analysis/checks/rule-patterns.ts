import { join } from "../../host/paths.ts";
import { firstOf } from "../../syntax/formats/wording.ts";
import type { Project } from "./project.ts";
import { treeOf } from "./stale/tree.ts";
import { inCode } from "./wording.ts";

/** A path that the pattern would match, to ask git whether it ignores such files. */
export const sampleOf = (base: string, line: string): string =>
  join(base, line.replace(/\*\*\//g, "").replace(/\[[^\]]*\]|[*?]+/g, "x"));

/** `*.svelte` names a language, not a folder. Such rules often come in a bundle, and cost nothing until they match. */
export const namesKindOfFile = (pattern: string): boolean => /^(?:\*\*\/)?[^/]*$/.test(pattern);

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
