const MARKED = /:\/\/\S{0,400}@|_authToken|A[KS]IA|glpat-|hf_|xox|xapp-|[A-Za-z]{32}/;
const LONG_WORD = /[\w+/=.-]{20,}/g;
/** Names made of words seldom have a digit next to a letter, or two capitals next to a small letter. */
const SCRAMBLED = /\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]{2}|[A-Z]{2}[a-z]/;

/** False for text with nothing like a key in it, which spares loading and running the scanner. */
export function mayHoldSecret(text: string): boolean {
  for (const [word] of text.matchAll(LONG_WORD)) if (SCRAMBLED.test(word)) return true;
  return MARKED.test(text);
}

export const MASK = "[secret]";

/**
 * The part of a file's content in which a key could stand. In UTF-16 and UTF-32 the letters of a key have NULs between
 * them, and in a binary file they are a run of printable characters.
 */
export function scannableText(content: string): string {
  if (!content.includes("\0")) return content;
  const narrowed = content.replace(/(?:[\t-~]\0{1,3}){8,2000}/g, (run) => run.replaceAll("\0", ""));
  return narrowed.match(/[\t-~]{16,}/g)?.join("\n") ?? "";
}
