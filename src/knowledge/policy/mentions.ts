import { literalOf } from "./path-set.ts";

/** Whether `text` has `word` as a whole word: `process.env` and `.envrc` do not have `.env`. */
export function hasWord(text: string, word: string): boolean {
  if (word.length < 2) return false;
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
    const isOpenEnded = /\W$/.test(word);
    if (!/\w/.test(text[at - 1] ?? "") && (isOpenEnded || !/\w/.test(text[at + word.length] ?? ""))) return true;
  }
  return false;
}

/** `loosely` also takes the last name alone, without its dots: `grep env` may well find `.env`. */
export function namesPath(text: string, pattern: string, { loosely = false } = {}): boolean {
  const literal = literalOf(pattern);
  if (/^\*\.\w+$/.test(pattern)) return text.includes(literal);
  if (hasWord(text, literal)) return true;
  const name = (literal.split("/").at(-1) ?? "").replace(/^\.|\.$/g, "");
  return loosely && hasWord(text.replace(/process\.env|(^|[\s(/])env\s+(?=[-\w])/g, " "), name);
}

/** The same for a name with wildcards. */
export const hasName = (text: string, name: string): boolean => hasWord(text, literalOf(name).replace(/^\./, ""));
