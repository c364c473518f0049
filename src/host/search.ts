import type { Repository } from "./host.ts";

/** Where a search looks: the working files that match pathspecs, or stored versions of files, by their object ids. */
export type SearchScope = { readonly pathspecs: readonly string[] } | { readonly blobs: readonly string[] };

export interface SearchHit {
  /** The file's path from the root, or the object id. */
  readonly source: string;
  readonly text: string;
}

/** Git's expression engines and the system's command line both limit how long a pattern may be. */
const WORDS_PER_SEARCH = 800;
/** Makes PCRE pass over a line that is only a comment. */
const SKIP_COMMENTS = String.raw`^[ \t]*(?://|#[ \t]|/\*|\*[ \t]|--[ \t]|;;).*(*SKIP)(*FAIL)|`;

/** Grouped by first letter, so that the engine does not try every word at every position. Longer words come first. */
function anyOf(words: readonly string[]): string {
  const endings = new Map<string, string[]>();
  for (const word of words.toSorted((a, b) => b.length - a.length)) {
    const first = word.charAt(0);
    endings.set(first, [...(endings.get(first) ?? []), word.slice(1).replaceAll(".", "[.]")]);
  }
  return `(${Array.from(endings, ([first, rest]) => `${first}(${rest.join("|")})`).join("|")})`;
}

function search(
  repository: Repository,
  words: readonly string[],
  scope: SearchScope,
  print: string,
): string | undefined {
  const where = "blobs" in scope ? scope.blobs : ["--untracked", "--", ...scope.pathspecs];
  const grep = (...how: string[]) => repository.git(["grep", "-I", "-z", "-H", print, ...how, ...where]);
  const pattern = anyOf(words);
  // Some builds of git lack PCRE. The other engine is slower, and also finds words in comments.
  return grep("-P", "-e", `${SKIP_COMMENTS}\\b${pattern.replaceAll("(", "(?:")}\\b`) ?? grep("-E", "-w", "-e", pattern);
}

/**
 * Finds whole `words` (two or more of letters, digits and `_.:-`) outside comments. `shown` says whether the text of a
 * hit is the word or its whole line. Undefined when git cannot say.
 */
export function searchWords(
  repository: Repository,
  words: Iterable<string>,
  scope: SearchScope,
  shown: "word" | "line",
): SearchHit[] | undefined {
  const all = "blobs" in scope && scope.blobs.length === 0 ? [] : [...new Set(words)];
  const hits: SearchHit[] = [];
  for (let from = 0; from < all.length; from += WORDS_PER_SEARCH) {
    const print = shown === "word" ? "--only-matching" : "--no-heading";
    const output = search(repository, all.slice(from, from + WORDS_PER_SEARCH), scope, print);
    if (output === undefined) return undefined;
    for (const { 1: source = "", 2: text = "" } of output.matchAll(/([^\0]*)\0([^\n]*)\n/g))
      hits.push({ source, text });
  }
  return hits;
}
