import ignore from "ignore";

/** Tests relative paths against gitignore lines. A folder ends in `/`; a path that leaves the base matches nothing. */
export function gitignoreMatcher(patterns: readonly string[], { ignoreCase = false } = {}): (path: string) => boolean {
  const rules = ignore({ ignoreCase }).add(patterns);
  return (path) => ignore.isPathValid(path) && rules.ignores(path);
}
