import { termsOf, tokenize } from "./words.ts";

/** Something that can be searched for. */
export interface Searchable {
  readonly title: string;
  /** Tags, paths and other names that its author gave it. */
  readonly labels: string;
  readonly body: string;
}

const FIELD_WEIGHTS = [
  ["title", 3],
  ["labels", 2],
  ["body", 1],
] as const;
/** The usual constants of BM25+. */
const [SATURATION, LENGTH_EFFECT, FLOOR] = [1.2, 0.7, 0.5];
/** Hits below this fraction of the best score are dropped: they match only an incidental word. */
const MIN_RELATIVE_SCORE = 0.1;
const MAX_QUERY_TERMS = 1000;

/**
 * Ranks items by BM25+. Each text is kept as an array of term numbers and scanned for every search: that takes
 * milliseconds for 5,000 notes, where an inverted index (MiniSearch) took over a second to build and 300 MB to serve.
 */
export class TextIndex<Item extends object> {
  readonly #describe: (item: Item) => Searchable;
  readonly #termNumbers = new Map<string, number>();
  readonly #tokenTerms = new Map<string, readonly number[]>();
  readonly #fields = new WeakMap<Item, readonly Uint32Array[]>();

  constructor(describe: (item: Item) => Searchable) {
    this.#describe = describe;
  }

  /** Best first. A hit must contain at least `share` (0 to 1) of the query's terms. */
  search(items: readonly Item[], query: string, share = 0): Item[] {
    const texts = items.map((item) => this.#fieldsOf(item));
    const wanted = [...new Set(tokenize(query).flatMap(termsOf))].slice(0, MAX_QUERY_TERMS);
    const numbers = wanted.flatMap((term) => this.#termNumbers.get(term) ?? []);
    const slots = new Int32Array(this.#termNumbers.size).fill(-1);
    for (const [slot, term] of numbers.entries()) slots[term] = slot;
    const scores = new Float64Array(items.length);
    const containsTerm = numbers.map(() => new Uint8Array(items.length));
    for (const [field, [, weight]] of FIELD_WEIGHTS.entries()) {
      const all = texts.map((text) => text[field] ?? new Uint32Array());
      const meanLength = all.reduce((sum, { length }) => sum + length, 0) / all.length;
      for (const [slot, counts] of occurrences(all, slots, numbers.length).entries()) {
        const textsWithTerm = counts.reduce((sum, count) => sum + Math.sign(count), 0);
        const inverseFrequency = Math.log(1 + (all.length - textsWithTerm + 0.5) / (textsWithTerm + 0.5));
        const holds = containsTerm[slot];
        counts.forEach((count, i) => {
          if (count === 0) return;
          const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * (all[i]?.length ?? 0)) / meanLength);
          scores[i] =
            (scores[i] ?? 0) + weight * inverseFrequency * (FLOOR + (count * (SATURATION + 1)) / (count + damping));
          if (holds) holds[i] = 1;
        });
      }
    }
    const termsMatched = items.map((_, i) => containsTerm.reduce((sum, holds) => sum + (holds[i] ?? 0), 0));
    const hits = items
      .map((item, i) => ({ item, score: (scores[i] ?? 0) * (termsMatched[i] ?? 0), terms: termsMatched[i] ?? 0 }))
      .filter(({ terms }) => terms > 0 && terms >= wanted.length * share)
      .sort((a, b) => b.score - a.score);
    return hits.filter(({ score }) => score >= (hits[0]?.score ?? 0) * MIN_RELATIVE_SCORE).map(({ item }) => item);
  }

  #fieldsOf(item: Item): readonly Uint32Array[] {
    let fields = this.#fields.get(item);
    if (!fields) {
      const text = this.#describe(item);
      fields = FIELD_WEIGHTS.map(([name]) => this.#numbered(text[name]));
      this.#fields.set(item, fields);
    }
    return fields;
  }

  #numbered(text: string): Uint32Array {
    const numbers: number[] = [];
    for (const token of tokenize(text)) {
      let terms = this.#tokenTerms.get(token);
      if (!terms) {
        terms = termsOf(token).map((term) => this.#numberOf(term));
        this.#tokenTerms.set(token, terms);
      }
      for (const term of terms) numbers.push(term);
    }
    return new Uint32Array(numbers);
  }

  #numberOf(term: string): number {
    const number = this.#termNumbers.get(term) ?? this.#termNumbers.size;
    this.#termNumbers.set(term, number);
    return number;
  }
}

/** For each wanted term, how often each text holds it. `slots` gives a term's place among the wanted, or -1. */
function occurrences(texts: readonly Uint32Array[], slots: Int32Array, wanted: number): Uint32Array[] {
  const counts = new Uint32Array(wanted * texts.length);
  for (const [i, text] of texts.entries()) {
    for (let at = 0; at < text.length; at++) {
      const slot = slots[text[at] ?? 0] ?? -1;
      if (slot !== -1) counts[slot * texts.length + i] = (counts[slot * texts.length + i] ?? 0) + 1;
    }
  }
  return Array.from({ length: wanted }, (_, slot) => counts.subarray(slot * texts.length, (slot + 1) * texts.length));
}
