import { absolute, assign, lookUp, spend } from "../context.ts";
import { type Origin, originsOf } from "../flow.ts";
import { both, either, not } from "../interpreter/conditions.ts";
import { runShell } from "../interpreter/scripts.ts";
import { withSettings } from "../programs/shells.ts";
import { hole } from "../unknown.ts";
import { Outline, type Span } from "./blocks.ts";
import { type Invocation, invoke, type Machine } from "./library.ts";
import { type Language, type Token, tokensOf } from "./tokens.ts";
import {
  combined,
  contains,
  equals,
  exactList,
  exactText,
  fitsRegex,
  fromTruth,
  inexact,
  item,
  joinPaths,
  MAX_VALUES,
  NOTHING,
  property,
  someOf,
  tested,
  textOf,
  truthOf,
  type Value,
} from "./values.ts";
import { CHANGES_LIST, ENVIRONMENT, HIDES, KEYWORDS, PRINTS, REQUESTS, STORES, WITHOUT_BRACKETS } from "./words.ts";

export interface Binding {
  readonly value: Value;
  readonly origins: readonly Origin[];
}

export interface Given {
  readonly args: readonly Binding[];
  readonly named: ReadonlyMap<string, Value>;
}

/** A list or a text that has grown past this takes no more. */
const MAX_ADDED = 500;

export const bare = (value: Value): Binding => ({ value, origins: [] });

/**
 * Reads expressions, and follows strings through names and paths into the library's functions. It knows little grammar
 * beyond brackets and skips what it does not know, which is why one reader serves five languages.
 */
export abstract class Reader {
  readonly shown: Origin[] = [];
  /** What was written to a file. */
  readonly stored: Origin[] = [];
  /** What was only counted, tested or listed by its keys somewhere. */
  readonly measured = new Set<Origin>();
  protected code: Outline;
  protected at = 0;
  protected end = 0;
  protected names = new Map<string, Binding>();
  /** How many of the blocks being read may not run. */
  protected doubts = 0;
  /** What a callback's parameter stands for. */
  protected receiver = bare([]);
  protected readonly machine: Machine;
  protected readonly language: Language;
  private readonly aliases = new Map<string, string>();

  constructor(machine: Machine, language: Language, known: Readonly<Record<string, Value>>) {
    [this.machine, this.language, this.code] = [machine, language, new Outline([], language)];
    for (const [name, value] of Object.entries(known)) this.names.set(name, bare(value));
  }

  /** Reads the statement that starts here, if it is a branch, a loop or a function. */
  protected abstract control(): boolean;
  /** Reads a function that starts here, or is named here, as a value. `name` is the one that it gets. */
  protected abstract functionValue(name?: string): Value | undefined;
  protected abstract defines(path: string): boolean;
  /** Undefined unless the code defines the function. */
  protected abstract callOwn(path: string, given: Given): Value | undefined;
  /** The value of a comprehension, or of a method such as `filter`, whose bracket opens at `opener`. */
  protected abstract eachItem(opener: number, method?: string): Value | undefined;

  read(text: string): Value {
    const code = new Outline(tokensOf(text, this.language), this.language);
    return this.evaluate({ from: 0, to: code.tokens.length }, code);
  }

  protected within<T>({ from, to }: Span, code: Outline, read: () => T): T {
    const outer = { code: this.code, at: this.at, end: this.end };
    [this.code, this.at, this.end] = [code, from, to];
    spend(this.machine.call.world, 0, 1 + ((to - from) >> 5));
    const result = read();
    [this.code, this.at, this.end] = [outer.code, outer.at, outer.end];
    return result;
  }

  protected evaluate(span: Span, code = this.code): Value {
    const { args } = this.within(span, code, () => this.sequence(""));
    return args.length === 1 ? (args[0]?.value ?? []) : args.flatMap(({ value }) => value);
  }

  protected peek(offset = 0): string {
    return this.at + offset < this.end ? this.code.word(this.at + offset) : "";
  }

  private take(...texts: string[]): boolean {
    const found = texts.includes(this.peek());
    if (found) this.at++;
    return found;
  }

  protected traced(evaluate: () => Value): Binding {
    const { length } = this.machine.touched;
    const value = evaluate();
    return { value, origins: [...new Set(this.machine.touched.slice(length))] };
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

  private bracketed(): Given {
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
    let value = this.conjunction();
    while (this.take("||", "??", "or")) {
      const [truth, other] = [truthOf(value), this.conjunction()];
      if (truth === false) value = other;
      else if (truth === undefined) value = value.length > 0 ? inexact(value) : inexact(other);
      if (either(truth, truthOf(other)) && value[0] === "true") value = fromTruth(true);
    }
    if (this.language === "python" ? this.peek() !== "if" : this.peek() !== "?") return value;
    this.at++;
    const [second, third] = [this.conjunction(), this.take(":", "else") ? this.expression() : undefined];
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
      if (joins && isList && this.take("+")) value = [...value, ...this.term()].slice(0, MAX_VALUES);
      else if (joins && this.take("+", ".")) value = combined(value, this.term(), (a, b) => a + b);
      else if (this.take("/")) value = joinPaths([value, this.term()]);
      else if (this.take("%")) value = combined(value, this.term(), (a, b) => a.replace("%s", () => b));
      else if (this.take("as")) {
        if (/^(import|,)$/.test(this.peek(-3))) this.aliases.set(this.peek(), this.peek(-2));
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
    // Of a table, only the keys that look like paths are kept.
    if (named.size > 0) return [...named.keys()].filter((key) => /[./]/.test(key));
    if (values.length === 1 && (opener === "(" || only.exactly === "some")) return only;
    const items = values
      .flatMap((value) => (value.length > 0 || opener !== "[" ? value : [hole("…")]))
      .slice(0, MAX_VALUES);
    const isLiteral = values.every((value) => value.exactly === "text");
    // An empty one is there to be filled.
    return isLiteral && values.length > 0 ? exactList(items) : items;
  }

  private assignment(name: string): void {
    const isOneOfSeveral = this.peek(-3) === ",";
    const { value, origins } = this.traced(() => this.functionValue(name) ?? this.expression());
    const isWhole = /^[;\n)}]?$/.test(this.peek()) && !isOneOfSeveral;
    const isSure = isWhole && !/^\d/.test(value[0] ?? "") && !(this.doubts > 0 && this.names.has(name));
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
    if (token.quote && this.peek() === "." && this.peek(1) === "test" && this.take(".") && this.take("test"))
      return fitsRegex(
        token.quote,
        this.hidden(() => this.term()),
      );
    if (text === "!") return fromTruth(not(truthOf(this.hidden(() => this.term()))));
    if (text === "typeof") return this.hidden(() => this.term()).slice(0, 0);
    if (text === "|" && this.peek(1) === "|")
      this.names.set(this.peek(), { ...this.receiver, value: inexact(this.receiver.value) });
    if (kind === "mark" || KEYWORDS.test(text))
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
    this.names.set(list, { value: this.doubts > 0 ? inexact(rest) : rest, origins });
    return item(value, exactText("0"));
  }

  /** A list or a text is added to, or changed in some other way. */
  private extend(name: string, added: readonly Value[], isList = false): void {
    const { value, origins } = this.names.get(name) ?? bare([]);
    if (!value.exactly && (value.length > MAX_ADDED || (value[0]?.length ?? 0) > MAX_ADDED)) return;
    const isText = !isList && value.length === 1 && added[0]?.exactly === "text";
    this.names.set(name, { value: isText ? [`${value[0]}${added[0]?.[0]}`] : [...value, ...added.flat()], origins });
  }

  private hide(from: number): void {
    for (const origin of this.machine.touched.splice(from)) this.measured.add(origin);
  }

  private hidden(evaluate: () => Value): Value {
    const { length } = this.machine.touched;
    const value = evaluate();
    this.hide(length);
    return value;
  }

  private variable(name: string | undefined): Value {
    const { call, touched } = this.machine;
    if (name !== undefined && this.take("=")) assign(call, name, this.expression().slice(0, 1), { exported: true });
    const found = name === undefined ? undefined : lookUp(call, name);
    touched.push(...(name === undefined ? originsOf([...call.shell.variables.values()]) : (found?.origins ?? [])));
    return found?.values.length === 1 ? exactText(found.values[0] ?? "") : (found?.values ?? []);
  }

  private member(path: string, value: Value, name: string): Value {
    const { call, commandLine } = this.machine;
    if (ENVIRONMENT.test(path) && this.peek() !== "(") return this.variable(name);
    if (name === "argv") return this.names.get("ARGV")?.value ?? [];
    if (path === "Dir" && /^(home|pwd)$/.test(name))
      return invoke(this.machine, { path, name, self: [], args: [], named: new Map() });
    const field = /^(args|opts|options|ns|a|arguments|parsed)$/.test(path) ? commandLine.field(name) : undefined;
    return field ?? property(value, name, (each) => absolute(call, each));
  }

  private indexed(path: string, value: Value): Value {
    const [key, isSlice] = [this.peek(1), this.peek(2) === ":" && this.peek(3) === "]"];
    const { args } = this.bracketed();
    const index = args.length === 1 || isSlice ? (args[0]?.value ?? []) : args.flatMap((arg) => arg.value);
    if (ENVIRONMENT.test(path) || (path === "env" && this.peek() === "=")) return this.variable(index[0] ?? key);
    if (path === "Dir") return invoke(this.machine, { path, name: "glob", self: [], args: [index], named: new Map() });
    if (key === ":" && this.take("=")) this.names.set(path, bare(this.expression()));
    else if (this.peek() === "=" && this.names.has(path)) this.extend(path, []);
    return item(value, index, isSlice);
  }

  /** What follows a value or a name: `.member`, `(arguments)`, `[index]`. */
  private members(start: string, initial: Value): Value {
    const { touched } = this.machine;
    const mark = Math.max(touched.length - (this.names.get(start)?.origins.length ?? 0), 0);
    let [path, value, self] = [start, initial, [] as Value];
    for (;;) {
      const name = path.slice(path.lastIndexOf(".") + 1);
      const isMember = /^(\.|\?\.|->|::)$/.test(this.peek()) && /^[A-Za-z_]/.test(this.peek(1));
      const isBare = this.language !== "javascript" && this.language !== "python" && WITHOUT_BRACKETS.test(name);
      if (this.peek() === "\n" && this.peek(1) === ".") this.at++;
      else if (isMember) {
        const member = this.peek(1);
        this.at += this.language === "ruby" && this.peek(2) === "?" && this.peek(3) === "(" ? 3 : 2;
        if (CHANGES_LIST.test(member) && this.names.has(path)) this.extend(path, []);
        [self, value, path] = [value, this.member(path, value, member), `${path.slice(-100)}.${member}`];
        if (HIDES.test(member) && this.peek() !== "(") this.hide(mark);
        if (/^(each|map)$/.test(member)) this.receiver = { value: self, origins: touched.slice(mark) };
      } else if (this.peek() === "[" || (ENVIRONMENT.test(path) && this.peek() === "{"))
        [value, path] = [this.indexed(path, value), ""];
      else if (
        this.peek() === "(" ||
        (isBare && /^["$@\w]/.test(this.peek())) ||
        (this.language === "ruby" && this.defines(path))
      ) {
        [value, path] = this.called({ path, name, self }, mark);
        self = [];
      } else {
        if (ENVIRONMENT.test(path)) this.variable(undefined);
        return value;
      }
    }
  }

  private bareArguments(): Given {
    const args =
      /^["$@\w*[]/.test(this.peek()) && !/^(if|unless|do|or|and|end)$/.test(this.peek())
        ? [this.traced(() => this.expression())]
        : [];
    while (args.length > 0 && this.take(",")) args.push(this.traced(() => this.expression()));
    return { args, named: new Map() };
  }

  private required({ args, named }: Invocation): string {
    const { machine } = this;
    const module = args[0]?.[0] ?? "";
    if (module === "dotenv/config") machine.call = withSettings(machine.call, [".env"]);
    // The project's own modules may hand on what is in the environment.
    if (module.startsWith(".") && !module.endsWith(".json")) this.variable(undefined);
    if (module.startsWith(".") && module.endsWith(".json"))
      invoke(machine, { path: "readFile", name: "readFile", self: [], args, named });
    return module.replace(/^node:/, "");
  }

  private called({ path, name, self }: Pick<Invocation, "path" | "name" | "self">, mark: number): [Value, string] {
    const { touched, commandLine } = this.machine;
    const before = touched.length;
    const startsLine = /^[;\n]?$/.test(this.code.word(this.at - 4));
    // `map(os.remove, paths)`
    const mapped =
      path === "map" && this.peek(2) === "." && this.peek(4) === "," ? [this.peek(1), this.peek(3)] : undefined;
    this.receiver = { value: self, origins: touched.slice(mark) };
    const listed = this.peek() === "(" ? this.eachItem(this.at, name) : undefined;
    if (listed) {
      this.at = this.code.after(this.at);
      return [listed, ""];
    }
    const handle = [0, 1, 2].map((offset) => this.peek(offset)).find((word) => word !== "(" && word !== "my") ?? "";
    const given = this.peek() === "(" ? this.bracketed() : this.bareArguments();
    const args = given.args.map(({ value }) => value);
    const [first = []] = args;
    const invocation = { path, name, self, args, named: given.named };
    if (mapped)
      return [
        invoke(this.machine, { ...invocation, path: mapped.join("."), name: mapped[1] ?? "", args: args.slice(1) }),
        "",
      ];
    if (/^\w+\.remove$/.test(path) && self.exactly === "some")
      this.names.set(path.slice(0, -name.length - 1), bare(someOf(self.filter((each) => each !== textOf(first)))));
    const own = this.callOwn(path, given);
    if (own) return [own, ""];
    const sink = PRINTS.test(name) || /std(out|err)\./i.test(path) ? this.shown : STORES.test(name) ? this.stored : [];
    for (const origin of touched.slice(name === "pipe" ? mark : before)) sink.push(origin);
    if (this.machine.isProgram && REQUESTS.test(name)) this.hide(before);
    const isName = name === "split" && first[0] === "=" && this.peek() === "[" && this.peek(1) === "0";
    // Parsed, and the result dropped: a check that the file is well-formed.
    const isCheck = startsLine && /^(load|loads|safe_load|parse)$/.test(name) && /^[;\n]?$/.test(this.peek());
    if (HIDES.test(name) || isName || isCheck) this.hide(mark);
    if (/(environ\.get|getenv|ENV\.fetch|env\.get)$/.test(path)) {
      const value = this.variable(first[0]);
      return [value.length > 0 ? value : inexact(args[1] ?? []), ""];
    }
    if (/environ\.(items|values|copy)$/.test(path)) this.variable(undefined);
    if (/^\w+\.(append|push|extend)$/.test(path)) this.extend(path.slice(0, -name.length - 1), args, true);
    if (/^add_(argument|subparsers)$/.test(name)) commandLine.declare(invocation);
    if (name === "require") return [[], this.required(invocation)];
    if (name === "slice" && self.exactly === "list" && args.length === 1) return [item(self, first, true), ""];
    if (/^(str|String|as_posix)$/.test(name) && textOf(args[0] ?? self) !== undefined) return [args[0] ?? self, ""];
    const value = tested(name, self, args) ?? invoke(this.machine, invocation);
    // Perl reads through a handle, by default into `$_`.
    if (this.language === "perl" && name === "open")
      for (const each of [handle, "$_"]) this.names.set(each, { value: [], origins: touched.slice(before) });
    return [value, ""];
  }
}
