import { basename, dirname } from "../../host/paths.ts";
import { absolute, lookUp, spend } from "../context.ts";
import { type Origin, originsOf } from "../flow.ts";
import { runShell } from "../interpreter/scripts.ts";
import { withSettings } from "../programs/shells.ts";
import { hole, isKnown } from "../unknown.ts";
import { combined, type Invocation, invoke, joinPaths, type Machine, type Value } from "./library.ts";
import { type Token, tokensOf } from "./tokens.ts";
import { HIDES, KEYWORDS, PRINTS, WITHOUT_BRACKETS } from "./words.ts";

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

interface Binding {
  readonly value: Value;
  readonly origins: readonly Origin[];
}

/**
 * Reads code once from top to bottom, as if every line ran, and follows strings through names, paths and loops into
 * the library's functions. It knows no grammar beyond brackets, which is why one reader serves five languages.
 */
export class Reader {
  readonly shown: Origin[] = [];
  /** What was only counted, tested or listed by its keys somewhere. */
  readonly measured = new Set<Origin>();
  private tokens: Token[] = [];
  private at = 0;
  private readonly names = new Map<string, Binding>();
  private readonly variadic = new Set<string>();
  private readonly aliases = new Map<string, string>();
  /** For each function of the code: the library calls that wait for its first argument. */
  private readonly helpers = new Map<string, Invocation[]>();
  /** What a callback's parameter stands for. */
  private receiver: Binding = { value: [], origins: [] };
  private readonly machine: Machine;
  private readonly isJavaScript: boolean;

  constructor(machine: Machine, isJavaScript: boolean, known: Readonly<Record<string, Value>>) {
    [this.machine, this.isJavaScript] = [machine, isJavaScript];
    for (const [name, value] of Object.entries(known)) this.names.set(name, { value, origins: [] });
  }

  read(code: string): Value {
    const outer = { tokens: this.tokens, at: this.at };
    [this.tokens, this.at] = [tokensOf(code, this.isJavaScript), 0];
    spend(this.machine.call.world, 0, this.tokens.length >> 2);
    const value = this.sequence("").args.flat();
    [this.tokens, this.at] = [outer.tokens, outer.at];
    return value;
  }

  private peek(offset = 0): string | undefined {
    const token = this.tokens[this.at + offset];
    return token?.kind === "string" ? '"' : token?.text;
  }

  private take(...texts: string[]): boolean {
    const found = texts.includes(this.peek() ?? "");
    if (found) this.at++;
    return found;
  }

  private traced(evaluate: () => Value): Binding {
    const { length } = this.machine.touched;
    const value = evaluate();
    return { value, origins: [...new Set(this.machine.touched.slice(length))] };
  }

  /** Expressions up to `closer`. Those that have a key are `named`. */
  private sequence(closer: string): Pick<Invocation, "args" | "named"> {
    const [args, named] = [[] as Value[], new Map<string, Value>()];
    while (this.at < this.tokens.length && !this.take(closer)) {
      const [before, key = "", mark] = [this.at, this.peek(), this.peek(1)];
      if (
        /^\w+$/.test(key) &&
        !KEYWORDS.test(key) &&
        (closer === ")" ? mark === "=" : closer === "}" && mark === ":")
      ) {
        this.at += 2;
        if (closer === "}" && this.tokens[this.at]?.kind === "name") this.aliases.set(this.peek() ?? "", key);
        named.set(key, this.expression());
      } else if (closer === ")" && key === "{") {
        this.at++;
        for (const entry of this.sequence("}").named) named.set(...entry);
      } else if (!this.take(",", ";", "\n")) args.push(this.expression());
      if (this.at === before) this.at++;
    }
    return { args, named };
  }

  private expression(): Value {
    let value = this.term();
    for (;;) {
      const joins = this.peek() === "+" || (this.peek() === "." && !this.isJavaScript);
      if (joins && this.peek(1) === "[" && this.take("+")) value = [...value, ...this.term()];
      else if (joins && value.length > 1 && this.peek(-1) === "]" && this.take("+")) value = [...value, ...this.term()];
      else if (joins && this.take("+", ".")) value = combined(value, this.term(), (a, b) => a + b);
      else if (this.take("/")) value = joinPaths([value, this.term()]);
      else if (this.take("%")) value = combined(value, this.term(), (a, b) => a.replace("%s", () => b));
      else if (this.take("||", "??", "or")) value = ((other) => (value.length > 0 ? value : other))(this.term());
      else if (this.take("as")) this.names.set(this.peek() ?? "", { value, origins: this.machine.touched.slice(-2) });
      else return value;
    }
  }

  private string({ text, quote = "" }: Token): Value {
    const language = this.machine.call.name;
    const shape = this.isJavaScript
      ? quote === "`" && /\$\{([^{}]*)\}/
      : /f/i.test(quote)
        ? /\{([^{}]*)\}/
        : !quote.includes("'") &&
          (language === "ruby" ? /#\{([^{}]*)\}/ : /^(perl|php)$/.test(language) && /(\$\w+(?:\{\w+\})?)/);
    const value = (shape ? text.split(shape) : [text])
      .map((piece, i): Value => (i % 2 ? this.read(piece) : [piece]))
      .reduce((all, piece) => combined(all, piece, (a, b) => a + b));
    const runs = quote === "`" && (!this.isJavaScript || this.tokens[this.at - 2]?.text === "$");
    if (runs) for (const line of value) this.machine.output.push(runShell(this.machine.call, line));
    return runs ? [] : value;
  }

  private loop(): Value {
    const names: string[] = [];
    while (this.at < this.tokens.length && names.length < 9 && !/^(in|of|=|;|\n)$/.test(this.peek() ?? "")) {
      if (this.peek() === "(" && names.at(-1)?.startsWith("$")) break;
      names.push(this.tokens[this.at++]?.text ?? "");
    }
    if (this.peek() !== "(" && !this.take("in", "of")) return [];
    const items = this.traced(() => this.expression());
    // They count again wherever the loop uses an item.
    this.machine.touched.splice(this.machine.touched.length - items.origins.length);
    for (const name of names) if (/^\$?\w+$/.test(name) && !KEYWORDS.test(name)) this.names.set(name, items);
    return [];
  }

  /** In `[f(x) for x in xs]` the loop is read first. */
  private bracketed(opener: string): Pick<Invocation, "args" | "named"> {
    const start = this.at;
    for (
      let at = start, depth = 0;
      !this.isJavaScript && depth >= 0 && at < Math.min(this.tokens.length, start + 60);
      at++
    ) {
      const { kind, text } = this.tokens[at] ?? { kind: "mark", text: "" };
      if (kind === "mark") depth += /[([{]/.test(text) ? 1 : /[)\]}]/.test(text) ? -1 : 0;
      if (kind !== "name" || text !== "for" || depth !== 0) continue;
      this.at = at + 1;
      this.loop();
      break;
    }
    this.at = start;
    return this.sequence(CLOSERS[opener] ?? "");
  }

  /** `offset` leads to the function's first parameter. */
  private define(name: string, offset: number): void {
    const takesAll = /^(\*|\.\.\.)$/.test(this.peek(offset) ?? "");
    if (takesAll) this.variadic.add(name);
    this.helpers.set(name, []);
    this.names.set(this.peek(takesAll ? offset + 1 : offset) ?? "", { value: [hole(`<${name}>`)], origins: [] });
  }

  private term(): Value {
    const token = this.tokens[this.at];
    if (!token || (token.kind === "mark" && /^[,;\n)\]}]$/.test(token.text))) return [];
    this.at++;
    const { kind, text } = token;
    if (kind === "string") return this.members("", this.string(token));
    if (text === "!" || text === "typeof") return this.hidden(() => this.term());
    if (text === "for" || text === "foreach") return this.loop();
    if (text === "def" || text === "function") {
      const isNamed = this.peek() !== "(";
      if (isNamed) this.define(this.peek() ?? "", 2);
      else this.names.set(this.peek(1) ?? "", this.receiver);
      this.at += isNamed ? 1 : 0;
      return [];
    }
    const isParameter =
      this.peek() === "=>" ||
      (text === "(" && /^[,)]$/.test(this.peek(1) ?? "") && [2, 4].some((i) => this.peek(i) === "=>")) ||
      (text === "(" && this.peek() === "..." && this.peek(3) === "=>") ||
      (text === "|" && this.peek(1) === "|");
    if (isParameter) {
      const [parameter, owner] = [
        kind === "name" ? text : (this.peek() ?? ""),
        this.tokens[this.at - 2]?.text === "=" ? this.tokens[this.at - 3]?.text : undefined,
      ];
      if (owner) this.define(owner, kind === "name" ? -1 : 0);
      else this.names.set(parameter, this.receiver);
    }
    if (Object.hasOwn(CLOSERS, text))
      return this.members(
        "",
        this.bracketed(text).args.flatMap((value) => (value.length > 0 || text !== "[" ? value : [hole("…")])),
      );
    if (kind === "mark" || KEYWORDS.test(text))
      return /^(=>|\.\.\.|\*)$/.test(text) || kind === "name" ? this.term() : [];
    if (this.take("=")) {
      const binding = this.traced(() => this.expression());
      this.names.set(text, binding);
      return [];
    }
    if (/^\d/.test(text)) return [text];
    const bound = this.peek() === "(" ? undefined : this.names.get(text);
    this.machine.touched.push(...(bound?.origins ?? []));
    return this.members(this.aliases.get(text) ?? text, bound?.value ?? []);
  }

  private hide(from: number): void {
    for (const origin of this.machine.touched.splice(from)) this.measured.add(origin);
  }

  private hidden(evaluate: () => Value): Value {
    const { length } = this.machine.touched;
    evaluate();
    this.hide(length);
    return [];
  }

  private variable(name: string | undefined): Value {
    const { call, touched } = this.machine;
    const found = name === undefined ? undefined : lookUp(call, name);
    touched.push(...(name === undefined ? originsOf([...call.shell.variables.values()]) : (found?.origins ?? [])));
    return found?.values ?? [];
  }

  /** What follows a value or a name: `.member`, `(arguments)`, `[index]`. */
  private members(start: string, initial: Value): Value {
    const { touched } = this.machine;
    const mark = Math.max(touched.length - (this.names.get(start)?.origins.length ?? 0), 0);
    let [path, value, self] = [start, initial, [] as Value];
    for (;;) {
      const name = path.slice(path.lastIndexOf(".") + 1);
      const isEnvironment = /^(process\.env|(os\.)?environ|\$?ENV|\$_ENV)$/.test(path);
      const isMember = /^(\.|\?\.|->|::)$/.test(this.peek() ?? "") && /^[A-Za-z_]/.test(this.peek(1) ?? "");
      if (this.peek() === "\n" && this.peek(1) === ".") this.at++;
      else if (isMember) {
        const member = this.peek(1) ?? "";
        this.at += 2;
        path = `${path}.${member}`;
        [self, value] = [
          value,
          isEnvironment && this.peek() !== "("
            ? this.variable(member)
            : member === "argv"
              ? (this.names.get("ARGV")?.value ?? [])
              : member === "parent"
                ? value.map((each) => dirname(absolute(this.machine.call, each)))
                : member === "name"
                  ? value.map((each) => basename(each))
                  : member === "path"
                    ? value
                    : [],
        ];
        if (HIDES.test(member) && this.peek() !== "(") this.hide(mark);
        if (/^(each|map)$/.test(member)) this.receiver = { value: self, origins: touched.slice(mark) };
      } else if (this.take("[") || (isEnvironment && this.take("{"))) {
        const bare = this.peek() ?? "";
        const isSlice = this.peek(1) === ":";
        const [index] = this.sequence(this.tokens[this.at - 1]?.text === "{" ? "}" : "]").args.flat();
        value = isEnvironment
          ? this.variable(index ?? bare)
          : index === undefined
            ? value
            : value.slice(Number(index), isSlice ? undefined : Number(index) + 1);
        path = "";
      } else if (
        this.peek() === "(" ||
        (!this.isJavaScript && WITHOUT_BRACKETS.test(name) && /^["$@\w]/.test(this.peek() ?? ""))
      ) {
        [value, path] = this.called({ path, name, self }, mark);
        self = [];
      } else {
        if (isEnvironment) this.variable(undefined);
        return value;
      }
    }
  }

  private called({ path, name, self }: Pick<Invocation, "path" | "name" | "self">, mark: number): [Value, string] {
    const { machine } = this;
    const { touched } = machine;
    const before = touched.length;
    this.receiver = { value: self, origins: touched.slice(mark) };
    const bare = (): Value[] => [this.expression(), ...(this.take(",") ? bare() : [])];
    const { args, named } = this.take("(") ? this.bracketed("(") : { args: bare(), named: new Map() };
    const [first = []] = args;
    if (PRINTS.test(name)) this.shown.push(...touched.slice(name === "pipe" ? mark : before));
    const isName = name === "split" && first[0] === "=" && this.peek() === "[" && this.peek(1) === "0";
    if (HIDES.test(name) || isName) this.hide(mark);
    if (/(environ\.get|getenv|ENV\.fetch|env\.get)$/.test(path))
      return [((value) => (value.length > 0 ? value : (args[1] ?? [])))(this.variable(first[0])), ""];
    if (/environ\.(items|values|copy)$/.test(path)) this.variable(undefined);
    if (name === "require") {
      const [module = ""] = first;
      if (module === "dotenv/config") machine.call = withSettings(machine.call, [".env"]);
      // The project's own modules may hand on what is in the environment.
      if (module.startsWith(".") && !module.endsWith(".json")) this.variable(undefined);
      if (module.startsWith(".") && module.endsWith(".json"))
        invoke(machine, { path: "readFile", name: "readFile", self: [], args, named });
      return [[], module.replace(/^node:/, "")];
    }
    const invocation = { path, name, self, args, named };
    for (const waiting of this.helpers.get(path)?.slice(0, 20) ?? []) {
      const filled = (value: Value): Value =>
        value.flatMap((each) =>
          each.includes(hole(`<${path}>`))
            ? (this.variadic.has(path) ? args.flat() : first).map((given) =>
                each.replace(hole(`<${path}>`), () => given),
              )
            : each,
        );
      invoke(machine, { ...waiting, self: filled(waiting.self), args: waiting.args.map(filled) });
    }
    if (this.helpers.has(path)) return [[], ""];
    const texts = [...self, ...args.flat()].filter((each) => !isKnown(each));
    const owner =
      texts.length > 0
        ? [...this.helpers].find(([helper]) => texts.some((each) => each.includes(hole(`<${helper}>`))))
        : undefined;
    owner?.[1].push(invocation);
    return [owner && !/^(join|resolve|Path|split|str)$/.test(name) ? [] : invoke(machine, invocation), ""];
  }
}
