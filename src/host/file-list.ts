// Questions about a whole list of files. A large repository has tens of thousands, so each question avoids work on
// every name, and is remembered by the list, which the language server keeps from one edit to the next.
import { memoize } from "./lazy.ts";

/** The text that a list was cut from, in which a NUL ends each path. */
const listings = new WeakMap<readonly string[], string>();

/** The files that `git ls-files -z` printed. It also prints nested repositories, with a final slash. */
export function listedFiles(listing: string): readonly string[] {
  const paths = listing.split("\0");
  paths.pop();
  if (/\/\0/.test(listing)) return paths.filter((path) => !path.endsWith("/"));
  listings.set(paths, listing);
  return paths;
}

/** Whether each alternative of a regular expression ends with `$`. In doubt, false. */
function isAnchoredAtEnd(source: string): boolean {
  if (/\\[1-9k]/.test(source)) return false;
  const allEnd = (alternatives: string): boolean => alternatives.split("|").every((one) => one.endsWith("$"));
  const INNERMOST_GROUP = /\(([^()]*)\)/;
  let rest = source.replace(/\\.|\[(?:\\.|[^\]\\])*\]/g, "x");
  while (INNERMOST_GROUP.test(rest))
    rest = rest.replace(INNERMOST_GROUP, (_, inside: string) =>
      inside.startsWith("?:") && allEnd(inside) ? "$" : "x",
    );
  return allEnd(rest);
}

const matchesAmong = memoize((files: readonly string[]) =>
  memoize((pattern: RegExp): readonly string[] => {
    const { source, flags } = pattern;
    // A lookbehind is matched backwards, so most paths are ruled out by their last letters.
    const quick = isAnchoredAtEnd(source) ? new RegExp(`$(?<=${source})`, flags) : pattern;
    return files.filter((file) => quick.test(file));
  }),
);

/** `pattern` is a constant, since the answer is remembered by it. One that ends with `$` is the quickest. */
export const filesMatching = (files: readonly string[], pattern: RegExp): readonly string[] =>
  matchesAmong(files)(pattern);

/** Files that follow each other in a list, and lie directly in one folder. */
export interface FolderRun {
  /** Without a final slash. The root is "". */
  readonly folder: string;
  readonly files: readonly string[];
}

/** A path, and the next ones with the same folder. The limit keeps the matcher's stack small. */
const SAME_FOLDER = /([^\0]*\/|)[^/\0]*\0(?:\1[^/\0]*\0){0,1000}/gy;

/** The list in order, cut where the folder changes. A folder may have several runs. */
export const folderRuns = memoize((files: readonly string[]): readonly FolderRun[] => {
  const listing = listings.get(files) ?? [...files, ""].join("\0");
  let next = 0;
  return Array.from(listing.matchAll(SAME_FOLDER), (run) => {
    const first = next;
    for (let left = run[0].length; left > 0; ) left -= (files[next++] as string).length + 1;
    return { folder: (run[1] as string).slice(0, -1), files: files.slice(first, next) };
  });
});
