import { isNearBudget, spend } from "../context.ts";
import { kindOf } from "../files.ts";
import type { Origin } from "../flow.ts";
import { leaveUnread } from "../unread.ts";
import type { Block, Outline } from "./blocks.ts";
import { Calls } from "./calls.ts";
import { type Binding, bare, type Given } from "./reader.ts";
import { inexact, someOf, type Value } from "./values.ts";
import { LIBRARIES } from "./words.ts";

interface Definition extends Pick<Block, "head" | "body"> {
  readonly code: Outline;
  /** A method, called on an object: `repo.publish()`. */
  readonly isMember?: boolean;
}

const MAX_CALL_DEPTH = 12;
const NO_ARGUMENTS: Given = { args: [], named: new Map() };

const startOf = ({ code, body }: Definition): unknown => code.tokens[body.from];

/** Reads the code's own functions: where they are called, or else once the rest has been read. */
export abstract class Functions extends Calls {
  /** What functions read, and did not return. */
  readonly consumed: Origin[] = [];
  protected returned: Binding[] = [];
  /** The current block is sure to be left early, as by `return`. */
  protected exitsEarly = false;
  private readonly functions = new Map<string, Definition>();
  private readonly running: Definition[] = [];
  /** By where their bodies start. */
  private readonly ran = new Set<unknown>();
  /** Functions handed to a table, a class or a framework, each with the argument that would select it. */
  private readonly offered = new Map<unknown, { name: string; definition: Definition }>();
  private readonly skipped = new Set<unknown>();
  private readonly outlined = new WeakSet<Outline>();

  /** Runs the subcommand functions that the command line names. If it names none, runs all of `offered`. */
  runOffered(): void {
    const isAsked = ({ name }: { name: string }): boolean => this.machine.commandLine.asksFor(name);
    const own = [...this.functions].map(([name, definition]) => ({ name, definition }));
    const asked = [...this.offered.values(), ...own].filter(isAsked);
    for (const { definition } of asked.length > 0 ? asked : this.offered.values())
      if (!this.ran.has(startOf(definition))) this.call(definition, NO_ARGUMENTS, false);
  }

  private offer(name: string, definition: Definition): void {
    this.offered.set(startOf(definition), { name, definition });
  }

  /** `name(parameters) { … }` in a class or an object of JavaScript. */
  protected method(): boolean {
    const { code } = this;
    const at = this.peek() === "async" || this.peek() === "static" ? this.at + 1 : this.at;
    const isMethod = /^(?!(if|for|while|switch|catch|function)$)\w/.test(code.word(at)) && code.word(at + 1) === "(";
    const opener = code.after(at + 1);
    if (this.language !== "javascript" || !isMethod || code.word(opener) !== "{") return false;
    const definition = { code, head: code.inside(at + 1), body: code.inside(opener), isMember: true };
    if (!this.functions.has(code.word(at))) this.functions.set(code.word(at), definition);
    this.offer(code.word(at), definition);
    this.at = code.after(opener);
    return true;
  }

  /** A function may be called above its definition. */
  protected hoist(): void {
    const { code } = this;
    if (this.outlined.has(code)) return;
    this.outlined.add(code);
    for (const [at, { kind, text }] of code.tokens.entries()) {
      const block = kind === "name" && /^(function|sub)$/.test(text) ? code.blockAt(at, code.tokens.length) : undefined;
      if (block && /^\w/.test(code.word(at + 1))) this.define(block);
    }
  }

  private define({ head, body }: Block): [string, Definition] {
    const { code } = this;
    const at = code.word(head.from + 1) === "." ? head.from + 2 : head.from;
    const parameters = code.word(at + 1) === "(" ? code.inside(at + 1) : { from: at + 1, to: head.to };
    const isMember = /^(python|ruby)$/.test(this.language) && code.tokens[at]?.indent !== 0;
    const definition = { code, head: parameters, body, isMember };
    this.functions.set(code.word(at), definition);
    return [code.word(at), definition];
  }

  /** A decorator such as `@app.command()` hands the function to a framework, which runs it when it is asked for. */
  protected declare(block: Block): void {
    const { code } = this;
    const [name, definition] = this.define(block);
    let line = this.at - 1;
    while (line > 0 && line > this.at - 200 && !(code.word(line - 1) === "\n" && code.word(line).startsWith("@")))
      line--;
    const isDecorated =
      this.language === "python" &&
      code.find({ from: line, to: this.at }, "def") === this.at &&
      code.word(line).startsWith("@");
    if (/^(__init__|initialize)$/.test(name) || (isDecorated && name === "main"))
      this.call(definition, NO_ARGUMENTS, false);
    else if (isDecorated && !/^@(static|class)method$/.test(code.word(line))) this.offer(name, definition);
  }

  protected functionValue(name?: string): Value | undefined {
    const { code } = this;
    const lambda = code.lambdaAt(this.at, this.end);
    const isCalled = this.language === "ruby" || /^[(=.]$/.test(this.peek(1)) || /^(import|\.)$/.test(this.peek(-1));
    const own = isCalled || this.names.has(this.peek()) ? undefined : this.functions.get(this.peek());
    const definition = lambda ? { ...lambda, code } : own;
    if (!definition) return undefined;
    // In a table of subcommands, only the one that is asked for runs.
    const key =
      this.peek(-1) === ":"
        ? code.tokens[this.at - 2]?.text
        : own &&
            /^[={,]$/.test(this.peek(-1)) &&
            this.peek(-2) !== "target" &&
            (this.peek(1) !== ")" || this.peek(-1) === "=") &&
            this.peek(1) !== "]"
          ? this.peek()
          : undefined;
    this.at = lambda?.next ?? this.at + 1;
    if (name !== undefined) this.functions.set(name, definition);
    else if (key !== undefined && this.machine.isProjectFile) this.offer(key, definition);
    else {
      const item = { ...this.receiver, value: inexact(this.receiver.value) };
      return inexact(this.call(definition, { args: [item], named: new Map() }, false));
    }
    return [];
  }

  private definitionOf(path: string): Definition | undefined {
    const isOwn = !path.includes(".");
    const found = this.functions.get(path.slice(path.lastIndexOf(".") + 1));
    if (isOwn) return this.language === "javascript" && found?.isMember ? undefined : found;
    return found?.isMember && !LIBRARIES.test(path) && !this.running.includes(found) ? found : undefined;
  }

  protected defines(path: string): boolean {
    return this.definitionOf(path) !== undefined;
  }

  protected callOwn(path: string, given: Given): Value | undefined {
    const definition = this.definitionOf(path);
    return definition && this.call(definition, given, true);
  }

  private bindParameters({ code, head }: Definition, { args, named }: Given, isDirect: boolean): string[] {
    const parameters = code.split(head, ",").slice(/^(self|cls)$/.test(code.word(head.from)) ? 1 : 0);
    const all = (from: number): Binding => ({
      value: args.slice(from).flatMap(({ value }) => value),
      origins: args.flatMap(({ origins }) => origins),
    });
    this.names.set("@_", all(0));
    return parameters.map((parameter, index) => {
      const takesRest = /^(\*|\.\.\.)$/.test(code.word(parameter.from));
      const name = code.word(parameter.from + (takesRest ? 1 : 0));
      const fallback = (): Value => this.evaluate({ from: code.find(parameter, "=") + 1, to: parameter.to }, code);
      const value =
        named.get(name) ??
        (args[index] || takesRest ? [] : isDirect && named.size === 0 ? fallback() : inexact(fallback()));
      this.names.set(name, takesRest ? all(index) : (args[index] ?? bare(value)));
      return name;
    });
  }

  /** Leaves a function unread, together with the functions that it names. */
  private skip(first: Definition): void {
    const reached = new Set([first]);
    const words: string[] = [];
    for (const definition of reached) {
      if (this.skipped.has(startOf(definition))) continue;
      this.skipped.add(startOf(definition));
      for (const { text } of definition.code.tokens.slice(definition.body.from, definition.body.to)) {
        words.push(text);
        const callee = this.functions.get(text);
        if (callee && !this.ran.has(startOf(callee))) reached.add(callee);
      }
    }
    const text = words.join(" ").replaceAll(" . ", ".");
    if (text) leaveUnread(this.machine.call, text, "too many nested or long functions");
  }

  protected call(definition: Definition, given: Given, isDirect: boolean): Value {
    const { isProjectFile, call } = this.machine;
    // A function may call itself to walk a tree, where it is given a folder.
    const walks =
      !isProjectFile && given.args[0]?.value.length === 1 && kindOf(call, given.args[0].value[0] ?? "") === "folder";
    const isSpent = isNearBudget(call.world) && (isProjectFile || this.running.includes(definition));
    if (this.running.includes(definition) && !walks) return [];
    if (this.running.length >= MAX_CALL_DEPTH || isSpent) {
      if (!this.ran.has(startOf(definition))) this.skip(definition);
      return [];
    }
    const { touched } = this.machine;
    const outer = { names: this.names, returned: this.returned, exitsEarly: this.exitsEarly, mark: touched.length };
    [this.names, this.returned] = [new Map(outer.names), []];
    spend(call.world, 0, outer.names.size >> 2);
    this.running.push(definition);
    this.ran.add(startOf(definition));
    this.uncertainBlocks += isDirect ? 0 : 1;
    const parameters = this.bindParameters(definition, given, isDirect);
    const last = this.traced(() => this.evaluate(definition.body, definition.code));
    this.uncertainBlocks -= isDirect ? 0 : 1;
    this.running.pop();
    const isExpression = definition.code.word(definition.body.from - 1) === "=>";
    const results = isExpression ? [last] : this.returned;
    // The function may have assigned a variable of the enclosing code.
    for (const [name, binding] of this.names) {
      const before = outer.names.get(name);
      if (!before || before === binding || parameters.includes(name)) continue;
      const kept = before.value.length > 0 ? before : binding;
      outer.names.set(name, { ...kept, value: inexact(kept.value) });
    }
    [this.names, this.returned, this.exitsEarly] = [outer.names, outer.returned, outer.exitsEarly];
    for (const origin of touched.splice(outer.mark)) this.consumed.push(origin);
    for (const { origins } of results) for (const origin of origins) touched.push(origin);
    const value = results.findLast((result) => result.value.length > 0)?.value ?? results[0]?.value ?? [];
    if (isExpression) return value;
    return value.exactly && value.exactly !== "text" && results.length === 1 ? someOf(value) : inexact(value);
  }
}
