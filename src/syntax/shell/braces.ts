const MAX_WORDS = 1024;
const MAX_CHARACTERS = 4096;

function sequence(inner: string, rest: string): string[] | undefined {
  const [, from = "", to = ""] = inner.match(/^(-?\d+|[a-zA-Z])\.\.(-?\d+|[a-zA-Z])(?:\.\.-?\d+)?$/) ?? [];
  if (!from) return undefined;
  const numeric = /\d/.test(from);
  const [first = 0, last = 0] = [from, to].map((end) => (numeric ? Number(end) : end.charCodeAt(0)));
  const count = Math.abs(last - first) + 1;
  const items = Array.from({ length: count > 200 ? 3 : count || 0 }, (_, i) => first + (last < first ? -i : i));
  const width = from.startsWith("0") ? from.length : 0;
  const words = items.map((item) => (numeric ? String(item).padStart(width, "0") : String.fromCharCode(item)));
  return count > 200 ? [...words, rest] : words;
}

function expandFirst(text: string, rest: string): string[] | undefined {
  const open: number[][] = [];
  for (const { 0: piece, index } of text.matchAll(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|\$\{[^}]*\}|[{},]/gs)) {
    if (piece === "{") open.push([index]);
    if (piece === ",") open.at(-1)?.push(index);
    const cuts = piece === "}" ? open.pop() : undefined;
    if (!cuts) continue;
    const pieces = cuts.map((cut, i) => text.slice(cut + 1, cuts[i + 1] ?? index));
    const choices = pieces.length > 1 ? pieces : sequence(pieces[0] ?? "", rest);
    if (choices) return choices.map((choice) => text.slice(0, cuts[0]) + choice + text.slice(index + 1));
  }
  return undefined;
}

/** The words that a word with braces stands for, still quoted. `rest` ends a long sequence. Undefined past the limit. */
export function expandBraces(text: string, rest: string): string[] | undefined {
  if (text.length > MAX_CHARACTERS) return undefined;
  const words = new Set<string>();
  const pending = [text];
  for (let word = pending.pop(), rounds = 0; word !== undefined; word = pending.pop()) {
    if (++rounds > 2 * MAX_WORDS) return undefined;
    const expanded = expandFirst(word, rest);
    if (expanded) pending.push(...expanded.reverse());
    else words.add(word);
  }
  return [...words];
}
