/** A least-recently-used cache, limited by the total length of its keys. */
export function memoizeRecent<T>(compute: (text: string) => T, maxCharacters: number): (text: string) => T {
  const results = new Map<string, T>();
  let held = 0;
  return (text) => {
    const isKnown = results.has(text);
    const result = isKnown ? (results.get(text) as T) : compute(text);
    results.delete(text);
    results.set(text, result);
    if (!isKnown) held += text.length;
    for (const oldest of results.keys()) {
      if (held <= maxCharacters) break;
      results.delete(oldest);
      held -= oldest.length;
    }
    return result;
  };
}
