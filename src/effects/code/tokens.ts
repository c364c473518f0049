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

/** `qw(a b)`, `q{text}` and `qx/command/` in Perl; `%w[a b]`, `%q{text}` and `%x(command)` in Ruby. */
const QUOTING: Partial<Record<Language, RegExp>> = { perl: /q([wqx]?) ?([([{</|!])/y, ruby: /%([wWqQx])([([{</|!])/y };
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}", "<": ">" };
/** Perl reads a line from `<$handle>`. */
const HANDLE = /<(\$\w+|[A-Z]+)>/y;

function match(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function endOfString(code: string, from: number, quote: string): number {
  let at = from;
  while (at < code.length && !code.startsWith(quote, at)) at += code[at] === "\\" ? 2 : 1;
  return at;
}

function endOfQuoting(code: string, from: number, opener: string): number {
  const closer = CLOSERS[opener] ?? opener;
  let at = from;
  for (let depth = 1; at < code.length; at += code[at] === "\\" ? 2 : 1) {
    depth += code[at] === closer ? -1 : code[at] === opener ? 1 : 0;
    if (depth === 0) break;
  }
  return at;
}

/** The same in plain strings and brackets. */
function quotedTokens(text: string, letter: string, language: Language, indent: number): Token[] {
  const string = (content: string, quote: string): Token => ({ kind: "string", text: content, indent, quote });
  const mark = (sign: string): Token => ({ kind: "mark", text: sign, indent });
  const isPlain = letter === (language === "perl" ? "" : "q");
  if (letter.toLowerCase() !== "w") return [string(text, letter === "x" ? "`" : isPlain ? "'" : '"')];
  const words = (text.match(/\S+/g) ?? []).flatMap((word) => [mark(","), string(word, letter === "W" ? '"' : "'")]);
  return [mark(language === "perl" ? "(" : "["), ...words.slice(1), mark(language === "perl" ? ")" : "]")];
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
    const quoting = QUOTING[language] && match(QUOTING[language], code, at);
    const handle = language === "perl" ? match(HANDLE, code, at) : null;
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
    } else if (quoting) {
      const [opening, letter = "", opener = ""] = quoting;
      const end = endOfQuoting(code, at + opening.length, opener);
      for (const token of quotedTokens(code.slice(at + opening.length, end), letter, language, indent))
        tokens.push(token);
      at = end + 1;
    } else if (handle) {
      tokens.push({ kind: "name", text: handle[1] ?? "", indent });
      at += handle[0].length;
    } else if (language === "perl" && code.startsWith("//", at) && !/^(split|\()$/.test(last?.text ?? "")) {
      tokens.push({ kind: "mark", text: "??", indent });
      at += 2;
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
