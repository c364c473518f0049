import { SyntaxProblem } from "../scanner.ts";
import { ExpressionParser, literal } from "./expressions.ts";
import type { Argument, Block, Expression, Parameter, Redirect, Stage, Statement } from "./tree.ts";

const KEYWORD =
  /(?::\w+\s+)?(if|foreach|for|while|do|switch|try|trap|function|filter|return|throw|exit|break|continue|class|enum|using)(?=[\s({;})]|$)/iy;
const STARTS_EXPRESSION = /[$("'[{!,+-]|@[({"']|\.?\d[\d.]*(?:[kmgt]b|x[\da-f]+)?(?![\w\\])/iy;
const END_OF_COMMAND = /[\n;|)}&]|$/y;
const ATTRIBUTE = /\[[\w.]+\s*\((?:[^'"\]]|'[^']*'|"[^"]*"|(?<!\)\s*)\])*\]/y;

class Parser extends ExpressionParser {
  readonly errors: string[] = [];

  script(): Block {
    const block = this.attempt(() => this.blockContents()) ?? { parameters: [], begin: [], end: [], text: this.text };
    const rest = [this.statements()];
    while (this.take(/[)}]/y)) {
      this.errors.push("a closing bracket that nothing opened");
      rest.push(this.statements());
    }
    return { ...block, end: [...block.end, ...rest.flat()] };
  }

  protected block(): Block {
    const block = this.blockContents();
    this.need(/\}/y, "}");
    return block;
  }

  private blockContents(): Block {
    const start = this.at;
    while (this.takeAhead(ATTRIBUTE) ?? this.takeAhead(/using\s.*/iy));
    const parameters = this.takeAhead(/param\s*\(/iy) ? this.parameters() : [];
    const named = new Map<string, Statement[]>();
    for (;;) {
      const name = this.takeAhead(/;?\s*(begin|process|end|clean)(?=\s*\{)/iy)?.[1];
      if (!name) break;
      named.set(name.toLowerCase(), this.body());
    }
    const end = [...(named.get("end") ?? []), ...(named.get("clean") ?? []), ...this.statements()];
    const [begin = [], process] = [named.get("begin"), named.get("process")];
    return { parameters, begin, process, end, text: this.text.slice(start, this.at) };
  }

  private parameters(): Parameter[] {
    const parameters: Parameter[] = [];
    while (!this.takeAhead(/\)/y)) {
      let notes = "";
      for (this.lines(); this.peek(/\[/y); this.lines())
        notes += this.take(ATTRIBUTE)?.[0] ?? `[${this.type() ?? this.need(/\w/y, "a type")}]`;
      const name = this.need(/\$\{?(\w+)\}?/y, "a parameter")[1]?.toLowerCase() ?? "";
      const initial = this.takeAhead(/=\s*/y) && this.expression(false);
      const [isPiped, isMandatory] = [/ValueFromPipeline\b/i.test(notes), /Mandatory(?!\s*=\s*\$false)/i.test(notes)];
      parameters.push({ name, initial, isSwitch: notes.includes("[switch]"), isPiped, isMandatory });
      this.takeAhead(/,/y);
    }
    return parameters;
  }

  /** Up to a closing bracket. A statement that cannot be read is noted, and the next one is still read. */
  protected statements(): Statement[] {
    const all: Statement[] = [];
    for (this.lines(); !this.isAtEnd && !this.peek(/[)}]/y); this.lines()) {
      if (this.take(/;/y)) continue;
      const statement = this.attempt(() => this.statement());
      if (statement) all.push(statement);
    }
    return all;
  }

  private attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof SyntaxProblem)) throw error;
      this.errors.push(error.message);
      this.take(/[^\n;]*/y);
      return undefined;
    }
  }

  private body(): Statement[] {
    this.lines();
    this.need(/\{/y, "{");
    const body = this.statements();
    this.need(/\}/y, "}");
    return body;
  }

  private condition(): readonly Statement[] {
    this.lines();
    this.need(/\(/y, "(");
    return this.group("(").body;
  }

  private optional(): Statement[] {
    this.space();
    return this.peek(END_OF_COMMAND) ? [] : [this.chain()];
  }

  protected statement(): Statement {
    const keyword = this.take(KEYWORD)?.[1]?.toLowerCase();
    switch (keyword) {
      case undefined:
        return this.chain();
      case "if":
        return this.ifStatement();
      case "foreach": {
        const name = this.need(/\s*\(\s*\$([\w:]+)\s+in\b/iy, "($item in …)")[1]?.toLowerCase() ?? "";
        return { kind: "foreach", name, items: this.group("(").body, body: this.body() };
      }
      case "for":
      case "while":
      case "do":
        return this.loop(keyword);
      case "switch":
        return this.switchStatement();
      case "try":
      case "trap":
        return this.tryStatement(keyword);
      case "function":
      case "filter":
        return this.definition(keyword);
      case "class":
      case "enum":
      case "using":
        this.take(keyword === "using" ? /.*/y : /[^{]*/y);
        if (keyword !== "using") this.declarations();
        return { kind: "try", body: [], catches: [], last: [] };
      default:
        return { kind: "jump", keyword, value: this.optional() };
    }
  }

  /** Skips the members of a class. What its methods do is not followed, which the caller is told. */
  private declarations(): void {
    const start = this.at;
    let depth = 0;
    do depth += this.need(/[^{}]*([{}])/y, "}")[1] === "{" ? 1 : -1;
    while (depth > 0);
    if (this.text.slice(start, this.at).includes("(")) this.errors.push("the methods of a class");
  }

  private ifStatement(): Statement {
    const [test, yes] = [this.condition(), this.body()];
    if (this.takeAhead(/elseif\b/iy)) return { kind: "if", test, yes, no: [this.ifStatement()] };
    return { kind: "if", test, yes, no: this.takeAhead(/else\b/iy) ? this.body() : [] };
  }

  private loop(keyword: string): Statement {
    const loop = { kind: "loop", first: [], step: [], goesOn: true } as const;
    if (keyword === "while") return { ...loop, test: this.condition(), body: this.body() };
    if (keyword === "do") {
      const body = this.body();
      const goesOn = /while/i.test(this.need(/\s*(while|until)/iy, "while or until")[0]);
      return { ...loop, first: body, body, goesOn, test: this.condition() };
    }
    this.need(/\s*\(\s*/y, "(");
    const part = (): Statement[] => {
      const found = this.optional();
      this.take(/[ \t]*[;\n]\s*/y);
      return found;
    };
    const [first, test, step] = [part(), part(), part()];
    this.need(/\s*\)/y, ")");
    return { ...loop, first, test, step, body: this.body() };
  }

  private switchStatement(): Statement {
    const flags = (this.take(/(?:\s+-\w+)*\s*/y)?.[0] ?? "").toLowerCase().match(/\w+/g) ?? [];
    const subject = this.word();
    const clauses: { pattern?: Expression; body: Statement[] }[] = [];
    this.need(/\s*\{/y, "{");
    for (this.lines(); !this.take(/\}/y); this.lines())
      if (!this.take(/;/y))
        clauses.push({ pattern: this.take(/default\b/iy) ? undefined : this.word(), body: this.body() });
    return { kind: "switch", flags, subject, clauses };
  }

  private tryStatement(keyword: string): Statement {
    const handler = (): Statement[] => {
      this.take(/[^{]*/y);
      return this.body();
    };
    if (keyword === "trap") return { kind: "try", body: [], catches: [handler()], last: [] };
    const [body, catches] = [this.body(), [] as Statement[][]];
    while (this.takeAhead(/catch\b/iy)) catches.push(handler());
    return { kind: "try", body, catches, last: this.takeAhead(/finally\b/iy) ? this.body() : [] };
  }

  private definition(keyword: string): Statement {
    const name = this.need(/\s*(?:\w+:)?([^\s({]+)/y, "a name")[1]?.toLowerCase() ?? "";
    const parameters = this.takeAhead(/\(/y) && this.parameters();
    this.lines();
    this.need(/\{/y, "{");
    const written = this.block();
    const block = { ...written, parameters: parameters ?? written.parameters };
    return { kind: "function", name, block: keyword === "filter" ? { ...block, process: block.end, end: [] } : block };
  }

  private chain(): Statement {
    let left = this.pipeline();
    for (;;) {
      // A single `&` starts a job, which does the same in the background.
      const operator = this.take(/&&|\|\||&/y)?.[0];
      if (!operator || operator === "&") return left;
      this.lines();
      left = { kind: "chain", operator, left, right: this.pipeline() };
    }
  }

  private pipeline(): Statement {
    const start = this.at;
    const first = this.peek(STARTS_EXPRESSION) ? this.expression() : undefined;
    const operator = first && this.take(/([-+*/%]|\?\?)?=/y);
    if (first && operator) {
      this.lines();
      return { kind: "assignment", target: first, operator: operator[1] ?? "", value: this.statement() };
    }
    const redirects: Redirect[] = [];
    while (first && this.redirect(redirects));
    const stages = [first ? { head: first, redirects } : this.command()];
    while (this.takeAhead(/\|(?!\|)/y)) {
      this.lines();
      stages.push(this.command());
    }
    return { kind: "pipeline", stages, start, end: this.at };
  }

  private redirect(all: Redirect[]): boolean {
    const [found, stream = "", arrows, merges] = this.take(/([1-6*]?)(>>?)(&[12])?/y) ?? [];
    this.space();
    if (found && !merges)
      all.push({ target: this.word(), appends: arrows === ">>", takesOutput: /^[1*]?$/.test(stream) });
    this.space();
    return found !== undefined;
  }

  private command(): Stage {
    const operator = this.take(/&|\.(?=[\s$("'{])/y)?.[0];
    this.space();
    const head = this.word();
    const [args, redirects] = [[] as Argument[], [] as Redirect[]];
    for (this.space(); !this.peek(END_OF_COMMAND); this.space()) {
      // After `--%`, the rest of the line goes to the program as it is.
      const verbatim = this.take(/--%([^\n|]*)/y)?.[1];
      for (const word of verbatim?.match(/(?:"[^"]*"|\S)+/g) ?? [])
        args.push({ value: literal(word.replaceAll('"', "")) });
      if (verbatim === undefined && !this.redirect(redirects)) args.push(this.argument());
    }
    return { head, args, redirects, isDotted: operator === "." };
  }

  private argument(): Argument {
    const splat = this.take(/@(\w+)(?=[\s;|)}]|$)/y)?.[1];
    if (splat) return { value: { kind: "variable", name: splat.toLowerCase() }, isSplat: true };
    const [, parameter, colon] = this.take(/-([a-z?]\w*)(?:(:)[ \t]*|(?=[\s;|&(){}]|$))/iy) ?? [];
    if (parameter && !colon) return { parameter };
    return { parameter, value: this.list(() => this.word()) };
  }
}

/** As much of a script as can be understood, and what could not. Throws a RangeError if it is nested too deeply. */
export function parsePowerShell(text: string): { block: Block; errors: readonly string[] } {
  // PowerShell takes a word processor's quotes and dashes for the plain ones.
  const plain = text
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201e]/g, '"')
    .replace(/(?<=\s)[\u2013-\u2015](?=[a-z])/gi, "-");
  const parser = new Parser(plain);
  return { block: parser.script(), errors: parser.errors };
}
