/** Holds what texts parsed to, from one start of the program to the next. Values are plain JSON. */
export interface ParseCache {
  get(text: string): unknown;
  set(text: string, value: unknown): void;
}

let cache: ParseCache | undefined;

/** Only the guard does this, since it starts before every call. */
export function keepParsedIn(chosen: ParseCache | undefined): void {
  cache = chosen;
}

/** What `parse` makes of `text`. It gives undefined for a text with errors, which is never kept. */
export function parsedOnce<T>(kind: "policy" | "pin", text: string, parse: () => T | undefined): T | undefined {
  if (!cache) return parse();
  const known = cache.get(kind + text) as T | undefined;
  const value = known ?? parse();
  if (known === undefined && value !== undefined) cache.set(kind + text, value);
  return value;
}
