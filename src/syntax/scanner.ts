export class SyntaxProblem extends Error {}

/** A place in a text, for a parser. Each pattern must have the `y` flag. */
export class Scanner {
  at = 0;
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  get isAtEnd(): boolean {
    return this.at >= this.text.length;
  }

  peek(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text) ?? undefined;
  }

  take(pattern: RegExp): RegExpExecArray | undefined {
    const found = this.peek(pattern);
    this.at += found?.[0].length ?? 0;
    return found;
  }

  need(pattern: RegExp, what: string): RegExpExecArray {
    const found = this.take(pattern);
    if (!found) throw new SyntaxProblem(`expected ${what}`);
    return found;
  }
}
