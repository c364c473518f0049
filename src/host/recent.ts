/** Remembers the results for the texts asked for most lately, up to `mostCharacters` of them in all. */
export function memoizeRecent<T>(compute: (text: string) => T, mostCharacters: number): (text: string) => T {
  const results = new Map<string, T>();
  let held = 0;
  return (text) => {
    const isKnown = results.has(text);
    const result = isKnown ? (results.get(text) as T) : compute(text);
    results.delete(text);
    results.set(text, result);
    if (!isKnown) held += text.length;
    for (const oldest of results.keys()) {
      if (held <= mostCharacters) break;
      results.delete(oldest);
      held -= oldest.length;
    }
    return result;
  };
}
