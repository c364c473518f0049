import MiniSearch from "minisearch";
import { memoize } from "../host/lazy.ts";
import { termsOf, tokenize } from "./words.ts";

/** Something that can be searched for. */
export interface Searchable {
  readonly id: string;
  readonly title: string;
  /** Tags, paths and other names that its author gave it. */
  readonly labels: string;
  readonly body: string;
}

export type TextIndex = MiniSearch<Searchable>;

const queryTerms = (query: string): Set<string> => new Set(tokenize(query).flatMap(termsOf));

/** With `onlyFor`, the index holds just the terms of that query: it ranks the same, and is far quicker to build. */
export function textIndex(onlyFor?: string): TextIndex {
  const wanted = onlyFor === undefined ? undefined : queryTerms(onlyFor);
  return new MiniSearch<Searchable>({
    fields: ["title", "labels", "body"],
    tokenize,
    processTerm: memoize((token: string) => termsOf(token).filter((term) => wanted?.has(term) ?? true)),
    searchOptions: { boost: { title: 3, labels: 2 }, processTerm: termsOf },
  });
}

/** A hit that scores far below the best one shares only an incidental word. */
const WEAKEST = 0.1;

/** Ids, best first. `share` is the part of the query's terms that a hit must hold. */
export function searchIndex(index: TextIndex, query: string, share = 0): string[] {
  const needed = queryTerms(query).size * share;
  const hits = index.search(query).filter((hit) => hit.queryTerms.length >= needed);
  return hits.filter((hit) => hit.score >= (hits[0]?.score ?? 0) * WEAKEST).map((hit) => hit.id);
}
