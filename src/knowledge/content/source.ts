import type { Changes } from "../../effects/changes.ts";

/** One version of a file, with LF line ends and no byte order mark. A file that does not exist has no text. */
export interface Source {
  readonly path: string;
  readonly text: string;
  readonly exists: boolean;
}

/** Something in a source that a rule can count. Two with the same key are the same thing. */
export interface Item {
  readonly key: string;
  readonly offset: number;
}

/** One way in which a change breaks a rule on content. */
export interface Breach {
  /** Follows "would": "import axios". */
  readonly what: string;
  /** The new version or, for something that is taken away, the old one. */
  readonly source: Source;
  readonly offset: number;
  /** A breach counts if the comparisons with the earlier text and with `HEAD` both give one with a key in common. */
  readonly keys: readonly string[];
}

export interface Versions {
  readonly old: Source;
  readonly now: Source;
}

/** What a comparison may ask of the rest of the project. */
export interface Surroundings {
  readonly root: string;
  readonly disk: Changes["disk"];
  /** The other changed files whose paths fit, including those that earlier calls changed. May ask git. */
  others(fits: (path: string) => boolean): Versions[];
}

const MAX_LINE = 400;

export function lineAround({ text }: Source, offset: number): string {
  const before = text.slice(Math.max(0, offset - MAX_LINE), offset);
  const after = text.slice(offset, offset + MAX_LINE).split("\n", 1)[0];
  return `${before.slice(before.lastIndexOf("\n") + 1)}${after}`.trim();
}

function tally(keys: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** Lowers the count of `key`, and says whether there was one left. */
function take(counts: Map<string, number>, key: string): boolean {
  const left = counts.get(key) ?? 0;
  counts.set(key, left - 1);
  return left > 0;
}

/** The items that `source` has more of than `other`. Of several with one key, those on lines that `other` lacks. */
export function surplus<T extends Item>(source: Source, other: Source, itemsOf: (source: Source) => readonly T[]): T[] {
  const own = itemsOf(source);
  const theirs = own.length > 0 ? itemsOf(other) : [];
  const placed = (within: Source, { key, offset }: Item): string => `${key}\n${lineAround(within, offset)}`;
  const lines = tally(theirs.map((item) => placed(other, item)));
  const keys = tally(theirs.map(({ key }) => key));
  return own
    .filter((item) => !(take(lines, placed(source, item)) && take(keys, item.key)))
    .filter(({ key }) => !take(keys, key));
}

/** From 0 to 1: how much two sets have in common. */
export function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const item of a) if (b.has(item)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}
