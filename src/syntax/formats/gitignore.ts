import ignore from "ignore";

/** A longer pattern matches nothing: it takes seconds to compile, or does not compile. */
export const MAX_PATTERN_LENGTH = 1024;

/** Tests relative paths against gitignore lines. A folder ends in `/`; a path that leaves the base matches nothing. */
export function gitignoreMatcher(patterns: readonly string[], { ignoreCase = false } = {}): (path: string) => boolean {
  const rules = ignore({ ignoreCase }).add(patterns.filter(({ length }) => length <= MAX_PATTERN_LENGTH));
  return (path) => ignore.isPathValid(path) && rules.ignores(path);
}

/** A path as the part of a pattern that matches it alone. */
export const escapeGitignore = (path: string): string => path.replace(/[\\[\]*?!#]/g, "\\$&");
