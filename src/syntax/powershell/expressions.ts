import { Scanner, SyntaxProblem } from "../scanner.ts";
import type { Block, Expression, Statement } from "./tree.ts";

const SPACE = /(?:[^\S\n]|`\n|<#[\s\S]*?(?:#>|$)|#.*)*/y;
const VARIABLE = /\$(?:\{([^}]*)\}|((?:\w+:(?!:))?[\p{L}\d_]+|[$?^]))/uy;
const NUMBER = /(0x[\da-f]+|\d+(?:\.\d+)?(?:e\d+)?|\.\d+)[ld]?([kmgt]b)?(?!\w)/iy;
const TYPE = /\[([a-z_][\w.+`]*)((?:\[(?:[^[\]]|\[[^[\]]*\])*\])*)\]/iy;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", 0: "\0", e: "\x1b" };

/** From the loosest to the tightest. The comma binds tighter than them all. */
const OPERATORS = [
  /-(?:and|or|xor)\b/iy,
  /-b(?:and|or|xor)\b/iy,
  /-(?:[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)|join|is(?:not)?|as|sh[lr])\b/iy,
  /\?\?(?!=)/y,
  /\+(?![+=])|-(?![-=a-z])/iy,
  /[*/%](?![=>])/y,
  /-f(?![a-z])/iy,
  /\.\./y,
];

export const literal = (value: string | number): Expression => ({ kind: "literal", value });

/** Reads expressions and strings. They can hold statements, which the subclass reads. */
export abstract class ExpressionParser extends Scanner {
  protected abstract statements(): Statement[];
  protected abstract statement(): Statement;
  /** What follows `{`, with its `}`. */
  protected abstract block(): Block;

  protected space(): void {
    this.take(SPACE);
  }

  protected lines(): void {
    do this.space();
    while (this.take(/\n/y));
  }

  /** Takes `pattern` on this line or a later one. Stays in place if it is not there. */
  protected takeAhead(pattern: RegExp): RegExpExecArray | undefined {
    const { at } = this;
    this.lines();
    const found = this.take(pattern);
    if (!found) this.at = at;
    return found;
  }

  /** `commas` is false where they separate arguments. */
  protected expression(commas = true): Expression {
    const test = this.binary(0, commas);
    if (!this.take(/\?(?=\s)/y)) return test;
    this.lines();
    const yes = this.expression(false);
    this.lines();
    this.need(/:/y, ":");
    this.lines();
    return { kind: "choice", test, yes, no: this.expression(false) };
  }

  private binary(level: number, commas: boolean): Expression {
    const pattern = OPERATORS[level];
    if (!pattern) return commas ? this.list(() => this.unary()) : this.unary();
    let left = this.binary(level + 1, commas);
    for (;;) {
      this.space();
      const operator = this.take(pattern)?.[0].toLowerCase();
      if (!operator) return left;
      this.lines();
      left = { kind: "binary", operator, left, right: this.binary(level + 1, commas) };
    }
  }

  protected list(item: () => Expression): Expression {
    const first = item();
    const items = [first];
    for (this.space(); this.take(/,/y); this.space()) {
      this.lines();
      items.push(item());
    }
    return items.length > 1 ? { kind: "list", items } : first;
  }

  private unary(): Expression {
    const operator = this.take(/-(?:b?not|split|join)\b|\+\+|--|[!+,-]/iy)?.[0].toLowerCase();
    if (operator) {
      this.space();
      return { kind: "unary", operator, operand: this.unary() };
    }
    const type = this.type();
    if (type !== undefined && this.peek(/[ \t]*[$@("'[{\d]/y)) {
      this.space();
      return { kind: "cast", type, operand: this.unary() };
    }
    const operand = this.suffixes(type === undefined ? this.primary() : { kind: "type", name: type });
    const step = this.take(/\+\+|--/y)?.[0];
    return step ? { kind: "unary", operator: step, operand } : operand;
  }

  /** `[System.IO.File]` is `io.file`. */
  protected type(): string | undefined {
    const [, name, suffix] = this.take(TYPE) ?? [];
    return name && name.toLowerCase().replace(/^system\./, "") + (suffix === "[]" ? suffix : "");
  }

  protected suffixes(first: Expression): Expression {
    for (let target = first; ; ) {
      if (this.take(/\??\[/y)) {
        this.lines();
        target = { kind: "index", target, index: this.expression() };
        this.need(/\s*\]/y, "]");
      } else if (this.take(/(?:\??\.|::)(?:[ \t]*\n\s*)?(?=[a-z_$"'(])/iy)) {
        const word = this.take(/\w+/y)?.[0];
        const name = word ? literal(word) : this.primary();
        const args = this.peek(/\{/y) ? [this.primary()] : this.take(/\(/y) && this.methodArguments();
        target = { kind: "member", target, name, args };
      } else return target;
    }
  }

  private methodArguments(): Expression[] {
    const args: Expression[] = [];
    while (!this.takeAhead(/\)/y)) {
      this.lines();
      args.push(this.expression(false));
      this.takeAhead(/,/y);
    }
    return args;
  }

  protected primary(): Expression {
    const [, digits, unit = ""] = this.take(NUMBER) ?? [];
    if (digits) return literal(Number(digits) * 1024 ** (unit ? "kmgt".indexOf(unit.charAt(0).toLowerCase()) + 1 : 0));
    if (this.take(/\{/y)) return { kind: "block", block: this.block() };
    if (this.take(/@\{/y)) return this.table();
    const opener = this.take(/@?\(/y)?.[0];
    const found = opener ? this.group(opener) : (this.quoted() ?? this.substitution());
    if (!found) throw new SyntaxProblem("expected a value");
    return found;
  }

  protected group(opener: string): Extract<Expression, { kind: "group" }> {
    const body = this.statements();
    this.need(/\)/y, ")");
    return { kind: "group", body, opener };
  }

  private table(): Expression {
    const entries: [Expression, Statement][] = [];
    for (this.lines(); !this.take(/\}/y); this.lines()) {
      if (this.take(/;/y)) continue;
      const word = this.take(/[\p{L}_][\p{L}\w.-]*/uy)?.[0];
      const key = word ? literal(word) : this.unary();
      this.need(/\s*=/y, "=");
      this.lines();
      entries.push([key, this.statement()]);
    }
    return { kind: "table", entries };
  }

  private substitution(): Expression | undefined {
    if (this.take(/\$\(/y)) return this.group("$(");
    const [, braced, plain] = this.take(VARIABLE) ?? [];
    const name = braced ?? plain;
    if (name === undefined) return undefined;
    // Outside Windows, the letter case of an environment variable counts.
    return { kind: "variable", name: /^env:/i.test(name) ? `env:${name.slice(4)}` : name.toLowerCase() };
  }

  private quoted(): Expression | undefined {
    if (this.take(/@'[ \t]*(?=\n)/y)) return literal(this.need(/([\s\S]*?)\n'@/y, "'@")[1]?.slice(1) ?? "");
    if (this.take(/@"[ \t]*\n(?:"@)?/y)) {
      const isEmpty = this.text.endsWith('"@', this.at);
      return { kind: "text", parts: isEmpty ? [] : this.parts(/\n"@/y, /[^`$\n]+|[$\n]/y) };
    }
    if (this.take(/"/y)) return { kind: "text", parts: this.parts(/"(?!")/y, /[^`$"]+|\$|""/y) };
    if (!this.take(/'/y)) return undefined;
    return literal((this.need(/([^']*(?:''[^']*)*)'/y, "a closing quote")[1] ?? "").replaceAll("''", "'"));
  }

  private escaped(): Expression | undefined {
    const character = this.take(/`([\s\S])/y)?.[1];
    return character === undefined ? undefined : literal(ESCAPES[character] ?? character);
  }

  private parts(end: RegExp, plain: RegExp): Expression[] {
    const parts: Expression[] = [];
    while (!this.take(end)) {
      const special = this.escaped() ?? this.substitution();
      const text = special ? "" : this.need(plain, "a closing quote")[0];
      parts.push(special ?? literal(text === '""' && !end.source.includes("@") ? '"' : text));
    }
    return parts;
  }

  /** An argument of a command, or its name. It may join several pieces: `$HOME\'my files'`. */
  protected word(): Expression {
    if (this.peek(/@?[({]/y)) return this.suffixes(this.primary());
    const first = this.quoted() ?? this.substitution();
    const parts = first ? [this.suffixes(first)] : [];
    for (;;) {
      const special = this.peek(/`\n/y) ? undefined : (this.escaped() ?? this.quoted() ?? this.substitution());
      const plain = special ? undefined : this.take(/[^\s;|&(){},'"`$>]+|\$/y)?.[0];
      if (!special && plain === undefined) break;
      parts.push(special ?? literal(plain ?? ""));
    }
    if (parts.length === 0) throw new SyntaxProblem("expected a word");
    return first && parts.length === 1 ? (parts[0] ?? first) : { kind: "text", parts, isBare: true };
  }
}
