// The marks that git leaves in a file when a merge, a rebase or `stash pop` cannot join two changes.

/** Lines up to the next mark, so that a mark without its partners costs no more than the lines after it. */
const LINES = String.raw`(?:(?![<|=>]{7}\s)[^\n]*\n)*`;
const mark = (sign: string): string => String.raw`[${sign}]{7}(?: [^\n]*|\r)?(?:\n|$)`;
/** Our side, the common ancestor where git is set to show it, and their side. */
const CONFLICT = new RegExp(`^${mark("<")}(${LINES})(?:${mark("|")}${LINES})?${mark("=")}(${LINES})${mark(">")}`, "gm");

export const hasConflictMark = (text: string): boolean => /^(?:<{7}|>{7})(?: |\r?$)/m.test(text);

/** The text as each of the two branches would have it. Undefined when it has no conflict. */
export function sidesOf(text: string): readonly [ours: string, theirs: string] | undefined {
  const ours = text.replace(CONFLICT, "$1");
  return ours === text ? undefined : [ours, text.replace(CONFLICT, "$2")];
}

export const withBothSides = (text: string): string => text.replace(CONFLICT, "$1$2");
