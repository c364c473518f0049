import { join } from "../../host/paths.ts";
import { inCode } from "./wording.ts";

/** A path that the pattern would match, to ask git whether it ignores such files. */
export const sampleOf = (base: string, line: string): string =>
  join(base, line.replace(/\*\*\//g, "").replace(/\[[^\]]*\]|[*?]+/g, "x"));

/** `*.svelte` names a language, not a folder. Such rules often come in a bundle, and cost nothing until they match. */
export const namesKindOfFile = (pattern: string): boolean => /^(?:\*\*\/)?[^/]*$/.test(pattern);

const MOST_NAMED = 4;

/** Such as "`a` or `b` or 3 more". */
export function anyOf(patterns: readonly string[]): string {
  const more = patterns.length > MOST_NAMED ? [`${patterns.length - MOST_NAMED} more`] : [];
  return [...patterns.slice(0, MOST_NAMED).map(inCode), ...more].join(" or ");
}
