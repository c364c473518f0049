/** Whether `text` is these pieces with anything between them. No regex, so many stars cannot make it slow. */
export function wildcardMatches(pieces: readonly string[], text: string): boolean {
  const [first = "", last = ""] = [pieces[0], pieces.at(-1)];
  if (pieces.length === 1) return text === first;
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let reached = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, reached);
    if (found === -1) return false;
    reached = found + piece.length;
  }
  return reached <= text.length - last.length;
}

const oneSpace = (text: string): string => text.replace(/[ \t]+/g, " ");

/** Whether a `Bash(…)` pattern matches the text of one simple command. */
export function commandMatches(pattern: string, command: string): boolean {
  const text = oneSpace(command);
  if (pattern.endsWith(":*")) {
    const prefix = oneSpace(pattern.slice(0, -2));
    return text === prefix || text.startsWith(`${prefix} `);
  }
  const pieces = oneSpace(pattern.trim())
    .split(/(?<!\\)\*/)
    .map((piece) => piece.replaceAll("\\*", "*"));
  const isTailOptional = pieces.length === 2 && pieces[1] === "";
  return wildcardMatches(pieces, text) || (isTailOptional && pieces[0] === `${text} `);
}
