// Not through Intl, which takes some 20 ms to load its data.

/** 12,345. */
export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** "a, b and c". */
export const listed = (items: readonly string[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : (items[0] ?? "");

/** The first `most` items, and then `rest` with a count of the others. A single other item is shown itself. */
export const firstOf = <T>(items: readonly T[], most: number, rest: (count: string) => T): T[] =>
  items.length > most + 1 ? [...items.slice(0, most), rest(grouped(items.length - most))] : [...items];

export const plural = (count: number, noun: string, many = `${noun}s`): string =>
  `${grouped(count)} ${count === 1 ? noun : many}`;

/** At most `length` characters, the last of them an ellipsis if some were cut. */
export const shortened = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export const CODE_FENCE = "a code fence (```), as in text copied from a chat";
/** Why a text with a NUL in it does not parse. */
export const NOT_UTF8 = "bytes that are not UTF-8 text (is it saved as UTF-16?)";

/** For comparing sentences, which Markdown may escape, emphasise or wrap. */
export const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "").toLowerCase();
