import type { Language, Token } from "./tokens.ts";

/** Tokens from `from` up to, and without, `to`. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** `KEYWORD head: body`, in any of its spellings. */
export interface Block {
  readonly head: Span;
  readonly body: Span;
  /** The first token after it. */
  readonly next: number;
}

const MAX_WORDS_BEFORE_BRACKET = 30;

/** The shape of a piece of code: where its brackets, statements and blocks end. */
export class Outline {
  readonly tokens: readonly Token[];
  private readonly language: Language;

  constructor(tokens: readonly Token[], language: Language) {
    [this.tokens, this.language] = [tokens, language];
  }

  /** Any string is `"`, so that its content is never taken for code. */
  word(at: number): string {
    const token = this.tokens[at];
    return token?.kind === "string" ? '"' : (token?.text ?? "");
  }

  /** The token after this one, or after the bracket that it opens. */
  after(at: number): number {
    return (this.tokens[at]?.closer ?? at) + 1;
  }

  /** The first of `words` that is in no inner bracket, or else the end of the span. */
  find({ from, to }: Span, ...words: string[]): number {
    let at = from;
    while (at < to && !words.includes(this.word(at))) at = this.after(at);
    return Math.min(at, to);
  }

  split({ from, to }: Span, separator: string): Span[] {
    const parts: Span[] = [];
    for (let at = from; at < to; at = (parts.at(-1)?.to ?? to) + 1)
      parts.push({ from: this.pastBlanks(at), to: this.find({ from: at, to }, separator) });
    return parts;
  }

  pastBlanks(from: number): number {
    let at = from;
    while (this.word(at) === "\n" || this.word(at) === ";") at++;
    return at;
  }

  inside(opener: number): Span {
    return { from: opener + 1, to: this.after(opener) - 1 };
  }

  /** Undefined where the keyword opens no block, or its end cannot be told. */
  blockAt(keyword: number, end: number): Block | undefined {
    const rest = { from: keyword + 1, to: end };
    if (this.language === "python" || this.language === "ruby") return this.indented(keyword, rest);
    const isBare = this.word(keyword) === "else";
    const opener = this.find({ ...rest, to: Math.min(end, keyword + MAX_WORDS_BEFORE_BRACKET) }, "(", "{", ";", "\n");
    if (!isBare && !"({".includes(this.word(opener) || " ")) return undefined;
    const headEnd = isBare ? rest.from : this.word(opener) === "(" ? this.after(opener) : opener;
    const head = { from: rest.from, to: headEnd };
    const first = this.word(headEnd) === "\n" ? headEnd + 1 : headEnd;
    if (this.word(first) === "{") return { head, body: this.inside(first), next: this.after(first) };
    if (this.language === "perl" || this.word(first) === ":") return undefined;
    const next = this.find({ from: first, to: end }, ";", "\n");
    return { head, body: { from: first, to: next }, next };
  }

  /** Ruby's blocks are told by their indentation too, which nearly all Ruby has. */
  private indented(keyword: number, rest: Span): Block | undefined {
    const isPython = this.language === "python";
    const lineEnd = this.find(rest, "\n");
    const line = { from: rest.from, to: lineEnd };
    const headEnd = this.word(keyword) === "else" && !isPython ? keyword : this.find(line, isPython ? ":" : "then");
    if (isPython ? headEnd === lineEnd || this.word(headEnd + 1) === "=" : this.find(line, "end") < lineEnd)
      return undefined;
    const indent = this.tokens[keyword]?.indent ?? 0;
    let next = lineEnd;
    while (next < rest.to && (this.word(next + 1) === "\n" || (this.tokens[next + 1]?.indent ?? 0) > indent))
      next = this.find({ from: next + 1, to: rest.to }, "\n");
    return { head: { from: rest.from, to: headEnd }, body: { from: headEnd + 1, to: next }, next };
  }

  /** `(a, b) => body`, `a => body` or `function (a) { body }`, with the parameters as its head. */
  lambdaAt(start: number, end: number): Block | undefined {
    const at = this.word(start) === "async" ? start + 1 : start;
    if (this.word(at) === "function" && this.word(at + 1) === "(") {
      const block = this.blockAt(at, end);
      return block && { ...block, head: this.inside(at + 1) };
    }
    if (this.language !== "javascript" || this.word(this.after(at)) !== "=>") return undefined;
    const head = this.word(at) === "(" ? this.inside(at) : { from: at, to: at + 1 };
    const first = this.pastBlanks(this.after(at) + 1);
    if (this.word(first) === "{") return { head, body: this.inside(first), next: this.after(first) };
    const next = this.find({ from: first, to: end }, ",", ";", "\n", ")", "]", "}");
    return { head, body: { from: first, to: next }, next };
  }
}
