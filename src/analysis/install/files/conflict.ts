// The marks that git leaves in a file when a merge, a rebase or `stash pop` cannot join two changes.

const CONFLICT =
  /^<{7}(?: .*)?\r?\n([\s\S]*?)(?:^\|{7}(?: .*)?\r?\n[\s\S]*?)?^={7}\r?\n([\s\S]*?)^>{7}(?: .*)?(?:\r?\n|$)/gm;

export const hasConflictMark = (text: string): boolean => /^(?:<{7}|>{7})(?: |\r?$)/m.test(text);

/** The text as each of the two branches would have it. Undefined when it has no conflict. */
export function sidesOf(text: string): readonly [ours: string, theirs: string] | undefined {
  const ours = text.replace(CONFLICT, "$1");
  return ours === text ? undefined : [ours, text.replace(CONFLICT, "$2")];
}

export const withBothSides = (text: string): string => text.replace(CONFLICT, "$1$2");
