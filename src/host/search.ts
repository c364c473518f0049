import type { Repository } from "./host.ts";
import { memoize } from "./lazy.ts";

/** Where a search looks: the working files that match pathspecs, or stored versions of files, by their object ids. */
export type SearchScope = { readonly pathspecs: readonly string[] } | { readonly blobs: readonly string[] };

export interface SearchHit {
  /** The file's path from the root, or the object id. */
  readonly source: string;
  readonly text: string;
}

/** Git's expression engines and the system's command line both limit how long a pattern may be. */
const WORDS_PER_SEARCH = 800;
const COMMENT = String.raw`^[ \t]*(?://|#[ \t]|/\*|\*[ \t]|--[ \t]|;;)`;
const IS_COMMENT = new RegExp(COMMENT);
/** Makes PCRE go on after what it has just matched, and report nothing. */
const PASS_OVER = "(*SKIP)(*FAIL)";
/** With fewer words, PCRE jumps to their first letters, which it cannot do while it also passes over text. */
const MANY_WORDS = 20;

/** A tree of common beginnings, so that the engine does not try every word at every position. The longest word wins. */
function anyOf(words: readonly string[]): string {
  if (words.length === 1) return words.join("").replaceAll(".", "[.]");
  const endings = new Map<string, string[]>();
  for (const word of words.filter(Boolean)) {
    if (!endings.get(word.charAt(0))?.push(word.slice(1))) endings.set(word.charAt(0), [word.slice(1)]);
  }
  const branches = Array.from(endings, ([first, rest]) => first.replace(".", "[.]") + anyOf(rest));
  if (branches.length > 0 && words.includes("")) return `(${branches.join("|")})?`;
  return branches.length > 1 ? `(${branches.join("|")})` : branches.join("");
}

type Shown = "word" | "line";

/** More paths than this might not fit on a command line. */
const MOST_PATHS = 100;

/** Git's arguments for each search that the scope takes. */
function placesOf(repository: Repository, scope: SearchScope): (readonly string[])[] {
  if ("blobs" in scope) return [scope.blobs];
  // `--untracked` skips a tracked file that .gitignore matches, as a line for the program `shop` does `cmd/shop/`.
  const listing = repository.git(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]);
  const skipped = listing?.split("\0").filter(Boolean) ?? [];
  const paths = skipped.length > MOST_PATHS ? [] : skipped.map((path) => `:(literal)${path}`);
  const working = ["--untracked", "--", ...scope.pathspecs];
  return skipped.length > 0 ? [working, ["--", ...paths, ...scope.pathspecs]] : [working];
}

/** Each file's name and its hits, one to a line, with an empty line between files. */
function search(
  repository: Repository,
  words: readonly string[],
  where: readonly string[],
  shown: Shown,
): string | undefined {
  const print = ["-z", "-H", "--heading", "--break", ...(shown === "word" ? ["--only-matching"] : [])];
  const grep = (...how: string[]) => repository.git(["grep", "-I", ...print, ...how, ...where], "", "slow");
  const pattern = anyOf(words);
  const wanted = `\\b${pattern.replaceAll("(", "(?:")}\\b`;
  const isPlain = shown === "line" && words.length < MANY_WORDS;
  // PCRE starts anew after each thing that it passes over, so a word takes the spaces and punctuation after it along.
  const other = words.every((word) => /^\w/.test(word)) ? String.raw`\w*+[^\w\n]*+` : String.raw`\w+`;
  // Some builds of git lack PCRE. The other engine is slower, and also finds words in comments.
  return (
    grep("-P", "-e", isPlain ? wanted : `${COMMENT}.*${PASS_OVER}|${wanted}|${other}${PASS_OVER}`) ??
    grep("-E", "-w", "-e", pattern)
  );
}

/** Remembered, since a check runs again after each answer that it waited for. */
const hitsIn = memoize((_: Repository) =>
  memoize((output: string): SearchHit[] =>
    output.split("\n\n").flatMap((file) => {
      const [source = "", ...texts] = file.split("\n");
      return [...new Set(texts)].filter((text) => text && !IS_COMMENT.test(text)).map((text) => ({ source, text }));
    }),
  ),
);

/**
 * Finds whole `words` (two or more of letters, digits and `_.:-`) outside comments. `shown` says whether the text of a
 * hit is the word or its whole line; each text is given once for a file. Undefined when git cannot say.
 */
export function searchWords(
  repository: Repository,
  words: Iterable<string>,
  scope: SearchScope,
  shown: Shown,
): SearchHit[] | undefined {
  const all = "blobs" in scope && scope.blobs.length === 0 ? [] : [...new Set(words)];
  const places = all.length === 0 ? [] : placesOf(repository, scope);
  const found: SearchHit[][] = [];
  for (let from = 0; from < all.length; from += WORDS_PER_SEARCH) {
    for (const where of places) {
      const output = search(repository, all.slice(from, from + WORDS_PER_SEARCH), where, shown);
      if (output === undefined) return undefined;
      found.push(hitsIn(repository)(output));
    }
  }
  return found.flat();
}
