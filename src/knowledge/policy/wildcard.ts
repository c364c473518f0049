/** One form for accents. ASCII is left alone, because the first `normalize` loads Unicode's tables. */
export const composed = (text: string): string => (/[^ -~]/.test(text) ? text.normalize() : text);

/** Whether `name` fits `pattern`, in which `*` stands for any text. It never backtracks. */
export function fitsWildcard(pattern: string, name: string): boolean {
  const [first = "", ...rest] = composed(pattern).split("*");
  const text = composed(name);
  const last = rest.pop();
  if (last === undefined) return first === text;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at);
    if (found === -1) return false;
    at = found + piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

/** Whether some name that starts with `prefix` and ends with `suffix` fits `pattern`. */
export function mayFitWildcard(pattern: string, { prefix, suffix }: { prefix: string; suffix: string }): boolean {
  const pieces = pattern.split("*");
  const [first = "", last = ""] = [pieces[0], pieces.at(-1)];
  const isOpen = pieces.length > 1;
  return (
    (first.startsWith(prefix) || (isOpen && prefix.startsWith(first))) &&
    (last.endsWith(suffix) || (isOpen && suffix.endsWith(last)))
  );
}

export const fitsAny = (patterns: readonly string[], name: string): boolean =>
  patterns.some((pattern) => fitsWildcard(pattern, name));
