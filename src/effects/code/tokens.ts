export interface Token {
  readonly kind: "string" | "name" | "mark";
  /** For a string, its content with escapes undone. */
  readonly text: string;
  /** For a string, the prefix and quote that opened it: `f"`, `'`, or a backtick. */
  readonly quote?: string;
}

const STRING = /([a-zA-Z]{0,2})("""|'''|["'`])/y;
const OTHER = /[$@]?[A-Za-z_][\w]*|\d[\w.]*|=>|->|::|\?\.|[=!]==?|[<>+-]=|&&|\|\||\?\?|\.\.\.|\S|\n/y;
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

/** The tokens that JavaScript, Python, Ruby, Perl and PHP have in common, without comments. */
export function tokensOf(code: string, isJavaScript: boolean): Token[] {
  const tokens: Token[] = [];
  const skipTo = (end: string, at: number): number => (code.includes(end, at) ? code.indexOf(end, at) : code.length);
  for (let at = 0; at < code.length; ) {
    const string = match(STRING, code, at);
    const last = tokens.at(-1);
    const regex =
      code[at] === "/" && last?.kind === "mark" && /[(,=:!~]/.test(last.text)
        ? match(REGEX, code.slice(at, at + 300), 0)
        : null;
    if (code.startsWith(isJavaScript ? "//" : "#", at) || code.startsWith("#!", at)) at = skipTo("\n", at);
    else if (isJavaScript && code.startsWith("/*", at)) at = skipTo("*/", at) + 2;
    else if (string && /^[rbfu]*$/i.test(string[1] ?? "")) {
      const [opening, prefix = "", quote = ""] = string;
      const end = endOfString(code, at + opening.length, quote);
      const raw = code.slice(at + opening.length, end);
      const text = /r/i.test(prefix)
        ? raw
        : raw.replace(/\\(.)/gs, (_, escaped) => (escaped === "n" ? "\n" : escaped === "t" ? "\t" : escaped));
      tokens.push({ kind: "string", text, quote: prefix + quote });
      at = end + quote.length;
    } else if (regex) {
      tokens.push({ kind: "name", text: "regex" });
      at += regex[0].length;
    } else {
      const text = match(OTHER, code, at)?.[0];
      if (text) tokens.push({ kind: /^[$@]?\w/.test(text) ? "name" : "mark", text });
      at += text?.length ?? 1;
    }
  }
  return tokens;
}
