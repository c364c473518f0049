// cmd.exe reads one line at a time, and only after it has put in the values of `%variables%`.

import { Scanner } from "../scanner.ts";

export interface CmdRedirect {
  readonly operator: string;
  readonly target: string;
}

export type CmdNode =
  /** `text` has its quotes, and no `^`. */
  | { readonly kind: "command"; readonly text: string; readonly redirects: readonly CmdRedirect[] }
  | { readonly kind: "group"; readonly body: readonly CmdNode[]; readonly redirects: readonly CmdRedirect[] }
  | { readonly kind: "pair"; readonly operator: string; readonly left: CmdNode; readonly right: CmdNode }
  /** `test` is `exist`, `defined`, `errorlevel`, or a comparison such as `==`. */
  | {
      readonly kind: "if";
      readonly test: string;
      readonly operands: readonly string[];
      readonly isNegated: boolean;
      readonly ignoresCase: boolean;
      readonly yes: CmdNode;
      readonly no?: CmdNode;
    }
  /** `options` are the words between `for` and its variable. */
  | {
      readonly kind: "for";
      readonly options: readonly string[];
      readonly variable: string;
      readonly set: string;
      readonly body: CmdNode;
    };

const OPERATORS = [/[ \t]*(&)(?!&)/y, /[ \t]*(\|\|)/y, /[ \t]*(&&)/y, /[ \t]*(\|)(?!\|)/y];
const OPERAND = String.raw`((?:"[^"\n]*"|[^\s"=])+)`;
const TEST = new RegExp(
  String.raw`if\s+(/i\s+)?(not\s+)?(?:(exist|defined|errorlevel)\s+|${OPERAND}?\s*(==|\b(?:equ|neq|lss|leq|gtr|geq)\b)\s*)${OPERAND}`,
  "iy",
);
const FOR = /for\s+((?:"[^"\n]*"|[^"\n%]){0,300})%%?(\S)\s+in\s*\(([\s\S]{0,4000}?)\)\s*do\b/iy;

/** The words of a command, without their quotes. */
export const cmdWords = (text: string): string[] =>
  (text.match(/(?:"[^"]*"?|[^\s"])+/g) ?? []).map((word) => word.replaceAll('"', ""));

class Parser extends Scanner {
  private depth = 0;

  /** Up to the end of a line that leaves no bracket open. */
  line(level = 0): CmdNode {
    const pattern = OPERATORS[level];
    if (!pattern) return this.single();
    let left = this.line(level + 1);
    for (let found = this.take(pattern); found; found = this.take(pattern))
      left = { kind: "pair", operator: found[1] ?? "", left, right: this.line(level + 1) };
    return left;
  }

  private single(): CmdNode {
    this.take(/[ \t@;,]*/y);
    if (this.take(/(?:rem\b|:).*/iy)) return { kind: "group", body: [], redirects: [] };
    if (this.take(/\(/y)) return this.group();
    const [isIf, ignoresCase, not, unary, left = "", comparison, right = ""] = this.take(TEST) ?? [];
    if (isIf) {
      const [test, operands] = [(unary ?? comparison ?? "").toLowerCase(), unary ? [right] : [left, right]];
      const [yes, no] = [this.line(), this.take(/[ \t]*else\b/iy) && this.line()];
      return { kind: "if", test, operands, isNegated: Boolean(not), ignoresCase: Boolean(ignoresCase), yes, no };
    }
    const [isFor, options = "", variable = "", set = ""] = this.take(FOR) ?? [];
    if (!isFor) return this.command();
    return { kind: "for", options: cmdWords(options), variable, set: set.replace(/\^(.)/g, "$1"), body: this.line() };
  }

  private group(): CmdNode {
    const [body, redirects] = [[] as CmdNode[], [] as CmdRedirect[]];
    this.depth++;
    while (this.take(/\s*/y) && !this.isAtEnd && !this.take(/\)/y)) body.push(this.line());
    this.depth--;
    while (this.redirect(redirects));
    return { kind: "group", body, redirects };
  }

  private redirect(all: CmdRedirect[]): boolean {
    const [found, operator = "", target] =
      this.take(/[ \t]*((?:(?<!\S)\d)?(?:>>?|<))(?:&\d|[ \t]*((?:"[^"\n]*"|[^\s&|<>)])*))/y) ?? [];
    if (target) all.push({ operator, target });
    return found !== undefined;
  }

  private command(): CmdNode {
    const redirects: CmdRedirect[] = [];
    const plain = this.depth > 0 ? /"[^"\n]*"?|[^\s&|<>^")]+|[^\S\n]+/y : /"[^"\n]*"?|[^\s&|<>^"]+|[^\S\n]+/y;
    let text = "";
    for (;;) {
      if (this.redirect(redirects)) continue;
      const piece = this.take(/\^\n?([\s\S]?)/y)?.[1] ?? this.take(plain)?.[0];
      if (piece === undefined) return { kind: "command", text: text.trim(), redirects };
      text += piece;
    }
  }
}

export const parseCmdLine = (text: string): CmdNode => new Parser(text).line();

/** The lines of a batch file, each with all the lines that its brackets hold. */
export function cmdLines(text: string): { text: string; start: number }[] {
  const parser = new Parser(text);
  const lines: { text: string; start: number }[] = [];
  while (parser.take(/\s*/y) && !parser.isAtEnd) {
    const start = parser.at;
    parser.line();
    parser.take(/.*/y);
    lines.push({ text: text.slice(start, parser.at), start });
  }
  return lines;
}
