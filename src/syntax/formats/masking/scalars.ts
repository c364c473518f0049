import type { Span } from "./signs.ts";

/**
 * A key, a value or a comment of a settings file, with its quotes. The files are scanned and not parsed, because one
 * with a syntax error holds the same secrets.
 */
export interface Scalar extends Span {
  /** The last keys above a value. Empty for a key and for a comment. */
  readonly keys: readonly string[];
  /** `word` needs quotes to hold a mask, `prose` never does, and `plain` is YAML's, which does if the mask is first. */
  readonly form: "quoted" | "word" | "plain" | "prose";
  readonly isItem?: boolean;
}

const KEYS_KEPT = 3;
const TOKEN =
  /(?:#|\/\/).*|\/\*[\s\S]*?(?:\*\/|$)|"""[\s\S]*?"{3,5}|'''[\s\S]*?'{3,5}|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*'|[[\]{},:=\n]|["'].*|[^\s[\]{},:="']+(?::[^\s[\]{},"']+)*/g;

/** JSON with or without comments, TOML, and YAML between brackets. `hasTables` is for TOML's headers and lines. */
export function* bracketedScalars(text: string, hasTables: boolean, above: readonly string[] = []): Generator<Scalar> {
  const open = [{ keys: above, isList: false }];
  let [key, expectsValue, inHeader] = [[] as string[], false, false];
  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    const inner = open.at(-1) ?? { keys: [], isList: false };
    const span = { start, end: start + token.length };
    const keys = [...inner.keys, ...key].slice(-KEYS_KEPT);
    const isQuoted = /^(["']).*\1$/s.test(token);
    const form = isQuoted ? "quoted" : /^["']/.test(token) ? "prose" : "word";
    const atTop = hasTables && open.length === 1;
    if (/^(?:#|\/[/*])/.test(token)) yield { ...span, keys: [], form: "prose" };
    else if (token === ":" || token === "=") expectsValue = true;
    else if (atTop && !expectsValue && (token === "[" || token === "]")) inHeader = true;
    else if (token === "\n" && !atTop) continue;
    else if (/^[[\]{},\n]/.test(token)) {
      if (token === "[" || token === "{") open.push({ keys, isList: token === "[" });
      else if (inHeader) open[0] = { keys: key, isList: false };
      else if (/[\]}]/.test(token) && open.length > 1) open.pop();
      [key, expectsValue, inHeader] = [[], false, false];
    } else if (expectsValue || inner.isList) {
      yield { ...span, keys, form, isItem: inner.isList };
      [key, expectsValue] = [[], false];
    } else {
      yield { ...span, keys: [], form };
      key = [...key, ...(isQuoted ? [token.slice(1, -1)] : token.split(".").filter(Boolean))].slice(-KEYS_KEPT);
    }
  }
}

const YAML_LINE = /^\uFEFF?([ \t]*)((?:- +)*)(?:["']?([\w./@-]+)["']?:(?:[ \t]+|$))?(?:[&!]\S+ +)?(.*)/gm;
const YAML_VALUE = /^(?:"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*')(?=\s*$|\s+#)/;

export function* yamlScalars(text: string): Generator<Scalar> {
  const open: { key: string; indent: number; isBlock: boolean }[] = [];
  for (const { 0: line, 1: spaces = "", 2: dashes = "", 3: key, 4: rest = "", index } of text.matchAll(YAML_LINE)) {
    if (line.trim() === "") continue;
    const [indent, end] = [spaces.length + dashes.length, index + line.length];
    const isComment = key === undefined && rest.startsWith("#");
    while (!isComment && (open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const isInBlock = open.at(-1)?.isBlock === true;
    if (key !== undefined && !isInBlock) open.push({ key, indent, isBlock: /^[|>][-+\d]*\s*$/.test(rest) });
    const keys = isComment ? [] : open.slice(-KEYS_KEPT).map((above) => above.key);
    const start = end - rest.length;
    if (isInBlock || isComment) yield { start: index + spaces.length, end, keys, form: "prose" };
    else if (/^[[{]/.test(rest)) {
      for (const one of bracketedScalars(rest, false, keys))
        yield { ...one, start: start + one.start, end: start + one.end };
    } else if (!open.at(-1)?.isBlock) {
      const quoted = YAML_VALUE.exec(rest)?.[0];
      const value = quoted ?? rest.split(/(?:^|\s)#/, 1)[0]?.trimEnd() ?? "";
      yield { start, end: start + value.length, keys, form: quoted ? "quoted" : "plain", isItem: key === undefined };
      yield { start: start + value.length, end, keys: [], form: "prose" };
    }
  }
}
