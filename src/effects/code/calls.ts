import { absolute, assign, lookUp } from "../context.ts";
import { originsOf } from "../flow.ts";
import { withEnvFiles } from "../interpreter/script-files.ts";
import { originsOfVariable, wholeEnvironment, withoutSecrets } from "../secrets.ts";
import { Expressions } from "./expressions.ts";
import { invokeWithText } from "./file-text.ts";
import { invoke } from "./library.ts";
import type { Invocation } from "./machine.ts";
import { bare, type Given } from "./reader.ts";
import { exactText, inexact, item, property, someOf, tested, textOf, type Value } from "./values.ts";
import { CHANGES_LIST, ENVIRONMENT, HIDES, KEEPS_TEXT, PRINTS, REQUESTS, STORES, WITHOUT_BRACKETS } from "./words.ts";

/** Reads members, indexes and calls, and hands the library's functions their arguments. */
export abstract class Calls extends Expressions {
  protected abstract defines(path: string): boolean;
  /** Undefined unless the code defines the function. */
  protected abstract callOwn(path: string, given: Given): Value | undefined;

  /** Reads or sets an environment variable, or without a name reads all. `isListed`: the code lists the environment. */
  private variable(name: string | undefined, isListed = false): Value {
    const { call, touched } = this.machine;
    if (name !== undefined && this.take("=")) assign(call, name, this.expression().slice(0, 1), { exported: true });
    const found = name === undefined ? undefined : lookUp(call, name);
    touched.push(
      ...(name === undefined ? originsOf([...call.shell.variables.values()]) : originsOfVariable(call, name)),
    );
    if (isListed) touched.push(wholeEnvironment(call));
    return found?.values.length === 1 ? exactText(found.values[0] ?? "") : (found?.values ?? []);
  }

  private member(path: string, value: Value, name: string): Value {
    const { call, commandLine } = this.machine;
    if (ENVIRONMENT.test(path) && this.peek() !== "(") return this.variable(name);
    if (path === "import.meta")
      return this.names.get(/^dir(name)?$/.test(name) ? "__dirname" : "__filename")?.value ?? [];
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

  protected members(start: string, initial: Value): Value {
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
        if (ENVIRONMENT.test(path)) this.variable(undefined, true);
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
    if (module === "dotenv/config") machine.call = withEnvFiles(machine.call, [".env"]);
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
    // We assume that a function does not return a secret that it is given.
    if (!KEEPS_TEXT.test(name)) touched.push(...withoutSecrets(touched.splice(before)));
    if (this.machine.isProjectFile && REQUESTS.test(name)) this.hide(before);
    const isName = name === "split" && first[0] === "=" && this.peek() === "[" && this.peek(1) === "0";
    // Parsed, and the result dropped: a check that the file is well-formed.
    const isCheck = startsLine && /^(load|loads|safe_load|parse)$/.test(name) && /^[;\n]?$/.test(this.peek());
    if (HIDES.test(name) || isName || isCheck) this.hide(mark);
    if (/(environ\.get|getenv|ENV\.fetch|env\.get)$/.test(path)) {
      const value = this.variable(first[0]);
      return [value.length > 0 ? value : inexact(args[1] ?? []), ""];
    }
    if (/environ\.(items|values|copy)$/.test(path)) this.variable(undefined, true);
    if (/^\w+\.(append|push|extend)$/.test(path)) this.extend(path.slice(0, -name.length - 1), args, true);
    if (/^add_(argument|subparsers)$/.test(name)) commandLine.declare(invocation);
    if (name === "require") return [[], this.required(invocation)];
    if (name === "slice" && self.exactly === "list" && args.length === 1) return [item(self, first, true), ""];
    if (/^(str|String|as_posix)$/.test(name) && textOf(args[0] ?? self) !== undefined) return [args[0] ?? self, ""];
    const value = tested(name, self, args) ?? invokeWithText(this.machine, invocation);
    // Perl reads through a handle, by default into `$_`.
    if (this.language === "perl" && name === "open")
      for (const each of [handle, "$_"]) this.names.set(each, { value: [], origins: touched.slice(before) });
    return [value, ""];
  }
}
