import { lineEnding } from "./text-edit.ts";
import { keyParts, tomlTokens } from "./toml.ts";

/** `text` with these words as its top-level list `key`. Comments and the layout of the words that stay are kept. */
export function withWords(text: string, key: string, words: readonly string[]): string {
  const tokens = tomlTokens(text);
  const quoted = (list: readonly string[]): string => list.map((word) => JSON.stringify(word)).join(", ");
  const start = tokens.findIndex(([token], index) => keyParts(token)[0] === key && tokens[index + 1]?.[0] === "=");
  if (start === -1) {
    const first = tokens.findIndex(([token]) => token === "=");
    const at = (tokens.slice(first).find(([token]) => token === "\n")?.index ?? text.length - 1) + 1;
    const ending = lineEnding(text);
    return `${text.slice(0, at)}${text[at - 1] === "\n" ? "" : ending}${key} = [${quoted(words)}]${ending}${text.slice(at)}`;
  }
  const rest = tokens.slice(start + 2);
  const list = rest.slice(0, rest.findIndex(([token]) => token === "]") + 1);
  const items = list.filter(([token]) => /^["']/.test(token));
  const had = items.map(([token]) => token.slice(1, -1));
  const added = words.filter((word) => !had.includes(word));
  if (added.length > 0) {
    const last = items.at(-1) ?? list[0];
    const at = (last?.index ?? 0) + (last?.[0].length ?? 0);
    return withWords(`${text.slice(0, at)}${had.length > 0 ? ", " : ""}${quoted(added)}${text.slice(at)}`, key, words);
  }
  const gone = items.find(([token]) => !words.includes(token.slice(1, -1)));
  if (!gone) return text;
  const [before, after] = [text.slice(0, gone.index), text.slice(gone.index + gone[0].length)];
  const comma = /^\s*,[ \t]*/;
  const without = comma.test(after) ? before + after.replace(comma, "") : before.replace(/, ?$/, "") + after;
  return withWords(without, key, words);
}

/** `text` with `statement` in the place of its top-level list `key`, or without that list. */
export function withValue(text: string, key: string, statement: string | undefined): string {
  const tokens = tomlTokens(text);
  const start = tokens.findIndex(([token], index) => keyParts(token)[0] === key && tokens[index + 1]?.[0] === "=");
  if (start === -1) return statement === undefined ? text : withValue(withWords(text, key, []), key, statement);
  let depth = 0;
  const end = tokens.slice(start).find(([token]) => {
    depth += Number(token === "[") - Number(token === "]");
    return token === "]" && depth === 0;
  });
  const after = text.slice((end?.index ?? text.length) + 1);
  return (
    text.slice(0, tokens[start]?.index) + (statement === undefined ? after.replace(/^\r?\n/, "") : statement + after)
  );
}
