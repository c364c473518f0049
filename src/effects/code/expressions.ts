import { both, either, not } from "../interpreter/conditions.ts";
import { runShell } from "../interpreter/scripts.ts";
import { withoutSecrets } from "../secrets.ts";
import { hole } from "../unknown.ts";
import { Outline, type Span } from "./blocks.ts";
import { regexValue } from "./file-text.ts";
import { type Binding, bare, type Given, Reader } from "./reader.ts";
import { type Token, tokensOf } from "./tokens.ts";
import {
  combined,
  contains,
  equals,
  exactList,
  exactText,
  fitsRegex,
  fromFields,
  fromTruth,
  inexact,
  item,
  joinPaths,
  NOTHING,
  truthOf,
  type Value,
} from "./values.ts";
import { KEYWORDS } from "./words.ts";

/** Reads literals, operators and assignments. */
export abstract class Expressions extends Reader {
  /** Reads the statement that starts here, if it is a branch, a loop or a function. */
  protected abstract control(): boolean;
  /** Reads a function that starts here, or is named here, as a value. `name` is the one that it gets. */
  protected abstract functionValue(name?: string): Value | undefined;
  /** The value of a comprehension, or of a method such as `filter`, whose bracket opens at `opener`. */
  protected abstract eachItem(opener: number, method?: string): Value | undefined;
  /** What follows a value or a name: `.member`, `(arguments)`, `[index]`. */
  protected abstract members(start: string, initial: Value): Value;

  read(text: string): Value {
    const code = new Outline(tokensOf(text, this.language), this.language);
    return this.evaluate({ from: 0, to: code.tokens.length }, code);
  }

  protected evaluate(span: Span, code = this.code): Value {
    const { args } = this.within(span, code, () => this.sequence(""));
    return args.length === 1 ? (args[0]?.value ?? []) : args.flatMap(({ value }) => value);
  }

  /** Expressions up to `closer`. Those that have a key are `named`. */
  private sequence(closer: string): Given {
    const [args, named] = [[] as Binding[], new Map<string, Value>()];
    while (this.at < this.end && !this.take(closer)) {
      const [before, key, mark] = [this.at, this.code.tokens[this.at]?.text ?? "", this.peek(1)];
      const isKey =
        closer === ")" ? mark === "=" || (mark === ":" && this.language === "ruby") : closer === "}" && mark === ":";
      if (isKey && (this.peek() === '"' || /^\w+$/.test(key)) && !KEYWORDS.test(key)) {
        this.at += 2;
        if (closer === "}" && this.peek(1) !== "(" && this.code.word(before - 2) === "const")
          this.aliases.set(this.peek(), key);
        if (key === "env" && this.peek() === "dict") this.at++;
        if (key === "env" && /^[{(]$/.test(this.peek()))
          for (const entry of this.bracketed().named) named.set(...entry);
        else named.set(key, this.expression());
      } else if (closer === ")" && this.peek() === "{") for (const entry of this.bracketed().named) named.set(...entry);
      else if (!this.take(",", ";", "\n") && !(closer !== ")" && closer !== "]" && this.control()))
        args.push(this.traced(() => this.expression()));
      if (this.at === before) this.at++;
    }
    return { args, named };
  }

  protected bracketed(): Given {
    const [opener, { end }] = [this.at++, this];
    const closer = this.code.tokens[opener]?.closer;
    const listed = closer === undefined ? undefined : this.traced(() => this.eachItem(opener) ?? NOTHING);
    this.end = Math.min(closer ?? end, end);
    const given =
      listed && listed.value !== NOTHING
        ? { args: [listed], named: new Map() }
        : this.sequence({ "(": ")", "[": "]" }[this.code.word(opener)] ?? "}");
    [this.at, this.end] = [closer === undefined ? this.at : closer + 1, end];
    return given;
  }

  protected expression(): Value {
    const { touched } = this.machine;
    const mark = touched.length;
    let value = this.conjunction();
    while (this.take("||", "??", "or")) {
      const [truth, other] = [truthOf(value), this.conjunction()];
      if (truth === false) value = other;
      else if (truth === undefined) value = value.length > 0 ? inexact(value) : inexact(other);
      if (either(truth, truthOf(other)) && value[0] === "true") value = fromTruth(true);
    }
    if (this.language === "python" ? this.peek() !== "if" : this.peek() !== "?") return value;
    this.at++;
    // Testing whether a secret is set shows nothing of it. Python has the test second.
    const beforeSecond = touched.length;
    const second = this.conjunction();
    const [from, to] = this.language === "python" ? [beforeSecond, touched.length] : [mark, beforeSecond];
    touched.splice(from, to - from, ...withoutSecrets(touched.slice(from, to)));
    const third = this.take(":", "else") ? this.expression() : undefined;
    const [test, yes] = this.language === "python" ? [second, value] : [value, second];
    const truth = third && truthOf(test);
    return truth === undefined
      ? inexact(yes.length > 0 && yes[0] !== "" ? yes : (third ?? []))
      : truth
        ? yes
        : (third ?? []);
  }

  private conjunction(): Value {
    let value = this.comparison();
    while (this.take("&&", "and")) value = fromTruth(both(truthOf(value), truthOf(this.comparison())));
    return value;
  }

  private comparison(): Value {
    if (this.take("not")) return fromTruth(not(truthOf(this.hidden(() => this.comparison()))));
    const mark = this.machine.touched.length;
    const left = this.sum();
    const isDenied = this.peek() === "not" && this.peek(1) === "in" && this.take("not");
    const operator = this.peek();
    if (!this.take("in", "==", "===", "eq", "!=", "!==", "ne")) return left;
    const truth = operator === "in" ? contains(this.sum(), left) : equals(left, this.sum());
    this.hide(mark);
    return fromTruth(isDenied || /^(!|ne)/.test(operator) ? not(truth) : truth);
  }

  private sum(): Value {
    let value = this.term();
    for (;;) {
      const joins = this.peek() === "+" || (this.peek() === "." && this.language !== "javascript");
      const isList = this.peek(1) === "[" || (value.length > 1 && this.peek(-1) === "]") || value.exactly === "list";
      if (joins && isList && this.take("+")) value = this.capped([...value, ...this.term()]);
      else if (joins && this.take("+", ".")) value = combined(value, this.term(), (a, b) => a + b);
      else if (this.take("/")) value = joinPaths([value, this.term()]);
      else if (this.take("%")) value = combined(value, this.term(), (a, b) => a.replace("%s", () => b));
      else if (this.take("as")) {
        if (/^(import|[,{\n])$/.test(this.peek(-3))) this.aliases.set(this.peek(), this.peek(-2));
        this.names.set(this.peek(), { value: inexact(value), origins: this.machine.touched.slice(-2) });
      } else return value;
    }
  }

  private string({ text, quote = "" }: Token): Value {
    const { language } = this;
    const shape =
      language === "javascript"
        ? quote === "`" && /\$\{([^{}]*)\}/
        : /f/i.test(quote)
          ? /\{([^{}]*)\}/
          : !quote.includes("'") &&
            language !== "python" &&
            (language === "ruby" ? /#\{([^{}]*)\}/ : /(\$\w+(?:\{\w+\})?)/);
    const value = (shape ? text.split(shape) : [text])
      .map((piece, i): Value => (i % 2 ? this.read(piece) : exactText(piece)))
      .reduce((all, piece) => combined(all, piece, (a, b) => a + b));
    const runs = quote === "`" && (language !== "javascript" || this.peek(-2) === "$");
    if (runs) for (const line of value) this.machine.output.push(runShell(this.machine.call, line));
    return runs ? [] : value;
  }

  private group(): Value {
    const opener = this.peek();
    const { args, named } = this.bracketed();
    const values = args.map(({ value }) => value);
    const [only = []] = values;
    if (named.size > 0) return fromFields(named);
    const isRow = (value: Value): boolean => value.length > 1 || value.exactly === "list" || value.fields !== undefined;
    if (values.length > 1 && values.every(isRow)) return Object.assign(this.capped(values.flat()), { rows: values });
    if (values.length === 1 && (opener === "(" || only.exactly === "some")) return only;
    const items = this.capped(values.flatMap((value) => (value.length > 0 || opener !== "[" ? value : [hole("…")])));
    const isLiteral = values.every((value) => value.exactly === "text");
    // An empty list is usually filled later, so it is not exact.
    return isLiteral && values.length > 0 ? exactList(items) : items;
  }

  private assignment(name: string): void {
    const isOneOfSeveral = this.peek(-3) === ",";
    const { value, origins } = this.traced(() => this.functionValue(name) ?? this.expression());
    const isWhole = /^[;\n)}]?$/.test(this.peek()) && !isOneOfSeveral;
    const isSure = isWhole && !/^\d/.test(value[0] ?? "") && !(this.uncertainBlocks > 0 && this.names.has(name));
    this.names.set(name, { value: isSure ? value : inexact(value), origins });
  }

  /** `[first, ...rest] = list`, or `my ($first, @rest) = @list` */
  private unpack(): void {
    const targets = this.code.split(this.code.inside(this.at), ",");
    this.at = this.code.after(this.at) + 1;
    const { value, origins } = this.traced(() => this.expression());
    for (const [index, { from, to }] of targets.entries()) {
      const isRest = this.code.word(from) === "...";
      const own = item(value, exactText(`${index}`), isRest || this.code.word(from).startsWith("@"));
      const hasDefault = own.length === 0 && this.code.word(from + 1) === "=";
      this.names.set(this.code.word(isRest ? from + 1 : from), {
        value: hasDefault ? inexact(this.evaluate({ from: from + 2, to })) : own,
        origins,
      });
    }
  }

  private term(): Value {
    const [token, word] = [this.code.tokens[this.at], this.peek()];
    if (!token || /^[,;\n)\]}]?$/.test(word)) return [];
    const ofFunction = this.functionValue();
    if (ofFunction) return ofFunction;
    const opensTargets = word === (this.language === "perl" ? "(" : "[");
    if (opensTargets && this.code.word(this.code.after(this.at)) === "=") this.unpack();
    else if (/^[([{]$/.test(word)) return this.members("", this.group());
    else return this.word(token);
    return [];
  }

  private word(token: Token): Value {
    const { kind, text } = token;
    this.at++;
    if (kind === "string") return this.members("", this.string(token));
    if (token.quote && this.peek(1) === "test" && this.take(".") && this.take("test")) {
      const subject = this.hidden(() => this.term());
      return fitsRegex(token.quote, subject);
    }
    if (token.quote && this.peek() === ",") return regexValue(token.quote);
    if (text === "!") return fromTruth(not(truthOf(this.hidden(() => this.term()))));
    if (text === "typeof") return this.hidden(() => this.term()).slice(0, 0);
    if (text === "|" && this.peek(1) === "|")
      this.names.set(this.peek(), { ...this.receiver, value: inexact(this.receiver.value) });
    if (kind === "mark" || (KEYWORDS.test(text) && this.peek() !== "."))
      return /^(=>|\.\.\.|\*)$/.test(text) || kind === "name" ? inexact(this.term()) : [];
    if (this.take("=")) {
      this.assignment(text);
      return [];
    }
    if (
      this.language === "perl" &&
      /^(print|say)$/.test(text) &&
      /^([;}\n]|if|unless|while|for(each)?)?$/.test(this.peek())
    ) {
      this.shown.push(...(this.names.get("$_")?.origins ?? []));
      return [];
    }
    if (this.language === "perl" && text === "shift") return this.shift(this.listToShift());
    if (this.language === "ruby" && this.names.has(text) && this.peek(1) === "shift" && this.take("."))
      return this.take("shift") ? this.shift(text) : [];
    if (/^(\d.*|[tT]rue)$/.test(text)) return exactText(text.toLowerCase());
    if (/^([fF]alse|None|null|nil|undefined)$/.test(text)) return NOTHING;
    const bound = this.peek() === "(" ? undefined : this.names.get(text);
    this.machine.touched.push(...(bound?.origins ?? []));
    if (bound && /^([+|-]=|<)$/.test(this.peek())) this.extend(text, this.take("+=") ? [this.expression()] : []);
    return this.members(this.aliases.get(text) ?? text, bound?.value ?? []);
  }

  private listToShift(): string {
    const named = this.peek(this.peek() === "(" ? 1 : 0);
    this.at = this.peek() === "(" || named.startsWith("@") ? this.code.after(this.at) : this.at;
    return named.startsWith("@") ? named : this.names.has("@_") ? "@_" : "@ARGV";
  }

  /** Takes the first item off a list. */
  private shift(list: string): Value {
    const { value, origins } = this.names.get(list) ?? bare([]);
    this.machine.touched.push(...origins);
    const rest = item(value, exactText("1"), true);
    // In a loop or a branch that may not run, what is left is not certain.
    this.names.set(list, { value: this.uncertainBlocks > 0 ? inexact(rest) : rest, origins });
    return item(value, exactText("0"));
  }
}
