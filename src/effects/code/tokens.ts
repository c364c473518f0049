export type Language = "javascript" | "python" | "ruby" | "perl" | "php";

export interface Token {
  readonly kind: "string" | "name" | "mark";
  /** For a string, its content with escapes undone. */
  readonly text: string;
  /** That of its line. */
  readonly indent: number;
  /** For a string, the prefix and quote that opened it: `f"`, `'`, or a backtick. For a regex, all of it. */
  readonly quote?: string;
  /** For an opening bracket, the index of the one that closes it. */
  closer?: number;
}

const SPACE = /(?:[ \t\r]|\\\r?\n)+/y;
const STRING = /([rbfuRBFU]{0,2})("""|'''|["'`])/y;
const OTHER = /[$@]?[A-Za-z_][\w]*|\d[\w.]*|=>|->|::|\?\.|[=!]==?|[<>+|-]=|&&|\|\||\?\?|\.\.\.|\S|\n/y;
const REGEX = /\/(?:\\.|\[[^\]\n]*\]|[^/\\\n[])+\/[a-z]*/y;

function match(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function endOfString(code: string, from: number, quote: string): number {
  let at = from;
  while (at < code.length && !code.startsWith(quote, at)) at += code[at] === "\\" ? 2 : 1;
  return at;
}

function pairBrackets(tokens: readonly Token[]): void {
  const open: Token[] = [];
  for (const [index, token] of tokens.entries()) {
    if (token.kind !== "mark") continue;
    if ("([{".includes(token.text)) open.push(token);
    else if (")]}".includes(token.text)) Object.assign(open.pop() ?? {}, { closer: index });
  }
}

/** The tokens that the five languages have in common, without comments. */
export function tokensOf(code: string, language: Language): Token[] {
  const tokens: Token[] = [];
  const isJavaScript = language === "javascript";
  const skipTo = (end: string, at: number): number => (code.includes(end, at) ? code.indexOf(end, at) : code.length);
  for (let at = 0, indent = 0; at < code.length; ) {
    const last = tokens.at(-1);
    const space = match(SPACE, code, at)?.[0].length ?? 0;
    if (at === 0 || code[at - 1] === "\n") indent = space;
    at += space;
    const string = match(STRING, code, at);
    const regex =
      code[at] === "/" && last?.kind === "mark" && /[(,=:!~&|]/.test(last.text)
        ? match(REGEX, code.slice(at, at + 300), 0)
        : null;
    if (code.startsWith(isJavaScript ? "//" : "#", at) || code.startsWith("#!", at)) at = skipTo("\n", at);
    else if (isJavaScript && code.startsWith("/*", at)) at = skipTo("*/", at) + 2;
    else if (string) {
      const [opening, prefix = "", quote = ""] = string;
      const end = endOfString(code, at + opening.length, quote);
      const raw = code.slice(at + opening.length, end);
      const text = /r/i.test(prefix)
        ? raw
        : raw.replace(/\\(.)/gs, (_, escaped) => (escaped === "n" ? "\n" : escaped === "t" ? "\t" : escaped));
      tokens.push({ kind: "string", text, indent, quote: prefix + quote });
      at = end + quote.length;
    } else if (regex) {
      tokens.push({ kind: "name", text: "regex", indent, quote: regex[0] });
      at += regex[0].length;
    } else {
      const text = match(OTHER, code, at)?.[0];
      if (text) tokens.push({ kind: /^[$@]?\w/.test(text) ? "name" : "mark", text, indent });
      at += text?.length ?? 1;
    }
  }
  pairBrackets(tokens);
  return tokens;
}
