import { basename, dirname } from "../../host/paths.ts";
import { isTiring, spend } from "../context.ts";
import { kindOf } from "../files.ts";
import type { Origin } from "../flow.ts";
import { either, not, type Truth } from "../interpreter/conditions.ts";
import type { Block, Outline, Span } from "./blocks.ts";
import { type Binding, bare, type Given, Reader } from "./reader.ts";
import { equals, exactText, inexact, NOTHING, someOf, truthOf, type Value } from "./values.ts";
import { JUMPS, KEYWORDS } from "./words.ts";

interface Definition extends Pick<Block, "head" | "body"> {
  readonly code: Outline;
  readonly isMethod?: boolean;
}

interface Arm {
  holds(): Truth;
  readonly body: Span;
}

const MAX_CALL_DEPTH = 12;
/** Past these, a loop runs once more, for all of its other items. */
const MAX_ROUNDS = 5000;
const MAX_PROGRAM_ROUNDS = 50;

/** Reads what decides which lines run: branches, loops and the code's own functions. What is not known, runs. */
export class Statements extends Reader {
  /** What functions read, and did not return. */
  readonly consumed: Origin[] = [];
  private readonly functions = new Map<string, Definition>();
  private readonly running: Definition[] = [];
  private readonly outlined = new WeakSet<Outline>();
  private returned: Binding[] = [];
  /** The block being read is left early, for certain. */
  private leaves = false;

  protected control(): boolean {
    const { code } = this;
    if (!this.outlined.has(code)) this.hoist();
    const word = this.peek();
    const startsStatement = /^([\n;{}:)]|else|then|async|export|default)?$/.test(code.word(this.at - 1));
    if (!startsStatement || this.peek(1) === "=" || this.peek(1) === ".") return false;
    if (/^(async|export|default)$/.test(word) && /^(def|function|async|default)$/.test(this.peek(1))) {
      this.at++;
      return true;
    }
    if (word === "return") {
      this.at++;
      this.returned.push(this.traced(() => this.expression()));
      return true;
    }
    const isBlock = /^(if|unless|switch|match|case|for|foreach|while|until|def|function|sub|except|rescue|catch)$/.test(
      word,
    );
    const block =
      isBlock || (this.language === "python" && /^(try|with|else|finally)$/.test(word))
        ? code.blockAt(this.at, this.end)
        : undefined;
    if (!block) return /^for(each)?$/.test(word) && this.flatLoop();
    if (word === "if" || word === "unless") this.branch(this.ifArms(block));
    else if (/^(switch|match|case)$/.test(word)) this.branch(this.caseArms(block));
    else {
      if (word.startsWith("for")) this.loop(block);
      else if (/^(def|function|sub)$/.test(word)) this.declare(block);
      else this.run({ from: block.head.from, to: block.next }, word === "try" || word === "with");
      this.at = block.next;
    }
    return true;
  }

  /** Whether the block is left early. */
  private run(body: Span, isSure: boolean): boolean {
    const outer = this.leaves;
    this.leaves = false;
    this.doubts += isSure ? 0 : 1;
    this.evaluate(body);
    this.doubts -= isSure ? 0 : 1;
    const { leaves } = this;
    this.leaves = outer;
    return leaves;
  }

  private endsInJump({ from, to }: Span): boolean {
    const { code } = this;
    const lines = code.split({ from, to }, "\n").flatMap((line) => code.split(line, ";"));
    const last = lines.findLast((line) => line.from < line.to);
    if (!last || code.tokens[last.from]?.indent !== code.tokens[code.pastBlanks(from)]?.indent) return false;
    const start = [0, 1, 2].map((offset) => code.word(last.from + offset)).join(" ");
    return JUMPS.test(start) && code.find(last, "if", "unless") === last.to;
  }

  private branch(arms: readonly Arm[]): void {
    let isSure = true;
    for (const { holds, body } of arms) {
      const truth = holds();
      if (truth === false) continue;
      isSure &&= truth === true;
      const leaves = this.run(body, isSure);
      if (isSure && (leaves || this.endsInJump(body))) [this.at, this.leaves] = [this.end, true];
      if (truth) return;
    }
  }

  private ifArms(first: Block): Arm[] {
    const { code } = this;
    const arms: Arm[] = [];
    const indent = code.tokens[this.at]?.indent;
    for (let keyword = this.at, block: Block | undefined = first; block; ) {
      const [{ head, body }, word] = [block, code.word(keyword)];
      const test = (): Truth => truthOf(this.evaluate(head));
      arms.push({ holds: () => (word === "else" ? true : word === "unless" ? not(test()) : test()), body });
      this.at = block.next;
      keyword = code.pastBlanks(block.next);
      const isOwn = !/^(python|ruby)$/.test(this.language) || code.tokens[keyword]?.indent === indent;
      if (word === "else" || !isOwn || keyword >= this.end || !/^(else|els?e?if)$/.test(code.word(keyword))) break;
      if (code.word(keyword + 1) === "if") keyword++;
      block = code.blockAt(keyword, this.end);
    }
    return arms;
  }

  private caseArms({ head, body, next }: Block): Arm[] {
    const { code } = this;
    const subject = this.evaluate(head);
    const fits = (labels: Span): Truth =>
      labels.from >= labels.to || code.word(labels.from) === "_"
        ? true
        : code
            .split(labels, this.language === "python" ? "|" : ",")
            .map((label) => equals(subject, this.evaluate(label)))
            .reduce(either);
    this.at = next;
    if (this.language !== "python" && this.language !== "ruby") return this.switchArms(body, fits);
    const arms: Arm[] = [];
    const end = this.language === "ruby" ? this.end : body.to;
    for (let at = code.pastBlanks(body.from); at < end && /^(case|when|else)$/.test(code.word(at)); ) {
      const arm = code.blockAt(at, end);
      if (!arm) break;
      arms.push({ holds: () => fits(arm.head), body: arm.body });
      this.at = Math.max(next, arm.next);
      at = code.pastBlanks(arm.next);
    }
    return arms.length > 0 ? arms : [{ holds: () => undefined, body }];
  }

  /** An arm of a `switch` goes on into the next, up to one that holds a jump. */
  private switchArms(all: Span, fits: (labels: Span) => Truth): Arm[] {
    const { code } = this;
    const starts: number[] = [];
    for (
      let at = code.find(all, "case", "default");
      at < all.to;
      at = code.find({ from: at + 1, to: all.to }, "case", "default")
    )
      starts.push(at);
    let body = { from: all.to, to: all.to };
    const arms = starts.reverse().map((start, index): Arm => {
      const own = { from: code.find({ from: start, to: all.to }, ":") + 1, to: starts[index - 1] ?? all.to };
      const inner = code.word(own.from) === "{" ? code.inside(own.from) : own;
      // Without its `break`, which leaves only the `switch`.
      const to = code.find(inner, "break");
      const isEmpty = code.pastBlanks(own.from) >= own.to;
      if (to < inner.to || this.endsInJump(inner)) body = { from: inner.from, to };
      else if (!isEmpty) body = { from: own.from, to: body.to };
      return { holds: () => fits({ from: start + 1, to: own.from - 1 }), body };
    });
    return arms.length > 0 ? arms.reverse() : [{ holds: () => undefined, body: all }];
  }

  /** Binds the names of `NAMES in ITEMS` to each item in turn where the items are exact, or else to all at once. */
  private visit(names: readonly string[], { value, origins }: Binding, round: (item: Value) => void): void {
    const [name = "", ...others] = names;
    const isListed = others.length === 0 && (value.exactly === "list" || value.exactly === "some");
    const most = this.machine.isProgram ? MAX_PROGRAM_ROUNDS : MAX_ROUNDS;
    let done = 0;
    for (; isListed && done < Math.min(value.length, most) && !isTiring(this.machine.call.world); done++) {
      const item = exactText(value[done] ?? "");
      this.names.set(name, { value: item, origins });
      round(item);
    }
    if (isListed && done === value.length && (done > 0 || value.exactly === "list")) return;
    for (const each of names) this.names.set(each, { value: value.slice(done), origins });
    round(value.slice(done));
  }

  private loopHead(head: Span): { names: string[]; items: Binding } | undefined {
    const { code } = this;
    const span = code.word(head.from) === "(" && code.after(head.from) === head.to ? code.inside(head.from) : head;
    const divider = code.find(span, "in", "of", ...(this.language === "perl" ? ["("] : []));
    if (divider === span.to) return undefined;
    const words = code.tokens.slice(span.from, divider).map(({ text }) => text);
    const items = this.traced(() =>
      this.evaluate({ from: code.word(divider) === "(" ? divider : divider + 1, to: span.to }),
    );
    // They count again wherever the loop uses an item.
    this.machine.touched.splice(this.machine.touched.length - items.origins.length);
    return { names: words.filter((word) => /^\$?\w+$/.test(word) && !KEYWORDS.test(word)), items };
  }

  /** A loop whose end cannot be told: its names stand for every item from here on. */
  private flatLoop(): boolean {
    const to = this.code.find({ from: this.at, to: this.end }, "do", ";", "\n");
    const head = this.loopHead({ from: this.at + 1, to });
    for (const name of head?.names ?? [])
      this.names.set(name, { origins: head?.items.origins ?? [], value: inexact(head?.items.value ?? []) });
    if (head) this.at = to;
    return head !== undefined;
  }

  private loop({ head, body, next }: Block): void {
    const found = this.loopHead(head);
    const outer = new Set([...this.names.keys(), ...(found?.names ?? [])]);
    const round = (): void => this.round(body, outer);
    if (!found) this.run({ from: head.from, to: next }, false);
    else if (found.names.length === 3 && this.code.find(head, "walk") < head.to)
      this.walk(found.names, found.items.value, round);
    else this.visit(found.names, found.items, round);
  }

  /** `outer` are the names from before the loop. What one round binds is no rival to what the next does. */
  private round(body: Span, outer: ReadonlySet<string>): void {
    for (const name of this.names.keys()) if (!outer.has(name)) this.names.delete(name);
    this.run(body, false);
  }

  /** `for folder, _, names in os.walk(…)` */
  private walk([folder = "", inner = "", files = ""]: readonly string[], paths: Value, round: () => void): void {
    const tree = new Map<string, { folders: string[]; names: string[] }>();
    const nodeAt = (path: string): { folders: string[]; names: string[] } => {
      const node = tree.get(path) ?? { folders: [], names: [] };
      if (!tree.has(path) && path !== dirname(path)) nodeAt(dirname(path)).folders.push(basename(path));
      tree.set(path, node);
      return node;
    };
    for (const path of paths) nodeAt(dirname(path)).names.push(basename(path));
    if (paths.length === 0) round();
    const pruned = new Set<string>();
    for (const [path, { folders, names }] of tree) {
      if (pruned.has(dirname(path))) pruned.add(path);
      if (pruned.has(path)) continue;
      this.names
        .set(folder, bare(exactText(path)))
        .set(files, bare(someOf(names)))
        .set(inner, bare(someOf(folders)));
      round();
      const kept = this.names.get(inner)?.value;
      for (const name of kept?.exactly ? folders : []) if (!kept?.includes(name)) pruned.add(`${path}/${name}`);
    }
  }

  protected eachItem(opener: number, method?: string): Value | undefined {
    const { code } = this;
    const inside = code.inside(opener);
    const kept: string[] = [];
    if (method === undefined) {
      const loop = this.language === "python" ? code.find(inside, "for") : inside.to;
      if (loop === inside.to) return undefined;
      this.comprehend({ from: inside.from, to: loop }, { from: loop, to: inside.to }, kept);
      return code.word(inside.from + 1) === "for" ? someOf(kept) : kept;
    }
    const lambda = /^(filter|forEach|map|flatMap)$/.test(method) ? code.lambdaAt(inside.from, inside.to) : undefined;
    if (!lambda) return undefined;
    const items = this.receiver;
    this.visit(["<item>"], items, (item) => {
      const result = this.call({ ...lambda, code }, { args: [{ ...items, value: item }], named: new Map() }, false);
      kept.push(...(method !== "filter" ? result : truthOf(result) === false ? [] : item));
    });
    return method === "filter" && items.value.exactly ? someOf(kept) : kept;
  }

  private comprehend(element: Span, clauses: Span, kept: string[]): void {
    const { code } = this;
    const to = code.find({ from: clauses.from + 1, to: clauses.to }, "for", "if");
    const [own, rest] = [
      { from: clauses.from + 1, to },
      { from: to, to: clauses.to },
    ];
    if (clauses.from >= clauses.to) for (const each of this.evaluate(element)) kept.push(each);
    else if (code.word(clauses.from) === "if") {
      if (truthOf(this.evaluate(own)) !== false) this.comprehend(element, rest, kept);
    } else {
      const { names = [], items = bare([]) } = this.loopHead(own) ?? {};
      this.visit(names, items, () => this.comprehend(element, rest, kept));
    }
  }

  /** A function may be called above its definition. */
  private hoist(): void {
    const { code } = this;
    this.outlined.add(code);
    for (const [at, { kind, text }] of code.tokens.entries()) {
      const block = kind === "name" && /^(function|sub)$/.test(text) ? code.blockAt(at, code.tokens.length) : undefined;
      if (block && /^\w/.test(code.word(at + 1))) this.define(block);
    }
  }

  private define({ head, body }: Block): Definition {
    const { code } = this;
    const parameters =
      code.word(head.from + 1) === "(" ? code.inside(head.from + 1) : { from: head.from + 1, to: head.to };
    const definition = { code, head: parameters, body, isMethod: /^(self|cls)$/.test(code.word(parameters.from)) };
    this.functions.set(code.word(head.from), definition);
    return definition;
  }

  /** A decorator such as `@app.command()` hands the function to a framework, which runs it when it is asked for. */
  private declare(block: Block): void {
    const { code } = this;
    const definition = this.define(block);
    let line = this.at - 1;
    while (line > 0 && line > this.at - 200 && !(code.word(line - 1) === "\n" && code.word(line).startsWith("@")))
      line--;
    const isDecorated =
      this.language === "python" &&
      code.find({ from: line, to: this.at }, "def") === this.at &&
      code.word(line).startsWith("@");
    const name = code.word(block.head.from);
    if (name === "__init__" || (isDecorated && (name === "main" || this.machine.commandLine.asksFor(name))))
      this.call(definition, { args: [], named: new Map() }, false);
  }

  protected functionValue(name?: string): Value | undefined {
    const { code } = this;
    const lambda = code.lambdaAt(this.at, this.end);
    const isCalled = /^[(=.]$/.test(this.peek(1)) || /^(import|\.)$/.test(this.peek(-1));
    const own = isCalled || this.names.has(this.peek()) ? undefined : this.functions.get(this.peek());
    const definition = lambda ? { ...lambda, code } : own;
    if (!definition) return undefined;
    // In a table of subcommands, only the one that is asked for runs.
    const key =
      this.peek(-1) === ":"
        ? code.tokens[this.at - 2]?.text
        : own && /^[={,]$/.test(this.peek(-1)) && this.peek(-2) !== "target"
          ? this.peek()
          : undefined;
    this.at = lambda?.next ?? this.at + 1;
    if (name !== undefined) this.functions.set(name, definition);
    else if (key === undefined || !this.machine.isProgram || this.machine.commandLine.asksFor(key))
      return inexact(
        this.call(
          definition,
          { args: [{ ...this.receiver, value: inexact(this.receiver.value) }], named: new Map() },
          false,
        ),
      );
    return [];
  }

  protected callOwn(path: string, given: Given): Value | undefined {
    const method = this.functions.get(path.slice(path.lastIndexOf(".") + 1));
    const definition =
      this.functions.get(path) ?? (method?.isMethod && !this.running.includes(method) ? method : undefined);
    return definition && this.call(definition, given, true);
  }

  private bindParameters({ code, head, isMethod }: Definition, { args, named }: Given, isDirect: boolean): string[] {
    const parameters = code.split(head, ",").slice(isMethod ? 1 : 0);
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
      this.names.set(name, takesRest ? all(index) : (args[index] ?? bare(value === NOTHING ? [] : value)));
      return name;
    });
  }

  private call(definition: Definition, given: Given, isDirect: boolean): Value {
    const { isProgram, call } = this.machine;
    // A function may call itself to walk a tree, where it is given a folder.
    const walks =
      !isProgram && given.args[0]?.value.length === 1 && kindOf(call, given.args[0].value[0] ?? "") === "folder";
    const isSpent = isTiring(call.world) && (isProgram || this.running.includes(definition));
    if ((this.running.includes(definition) && !walks) || this.running.length >= MAX_CALL_DEPTH || isSpent) return [];
    const { touched } = this.machine;
    const outer = { names: this.names, returned: this.returned, leaves: this.leaves, mark: touched.length };
    [this.names, this.returned] = [new Map(outer.names), []];
    spend(call.world, 0, outer.names.size >> 2);
    this.running.push(definition);
    this.doubts += isDirect ? 0 : 1;
    const parameters = this.bindParameters(definition, given, isDirect);
    const last = this.traced(() => this.evaluate(definition.body, definition.code));
    this.doubts -= isDirect ? 0 : 1;
    this.running.pop();
    const isExpression = definition.code.word(definition.body.from - 1) === "=>";
    const results = isExpression ? [last] : this.returned;
    // It may have set a name of the code around it.
    for (const [name, binding] of this.names) {
      const before = outer.names.get(name);
      if (before && before !== binding && !parameters.includes(name))
        outer.names.set(
          name,
          before.value.length > 0
            ? { ...before, value: inexact(before.value) }
            : { ...binding, value: inexact(binding.value) },
        );
    }
    [this.names, this.returned, this.leaves] = [outer.names, outer.returned, outer.leaves];
    for (const origin of touched.splice(outer.mark)) this.consumed.push(origin);
    for (const { origins } of results) for (const origin of origins) touched.push(origin);
    const value = results.findLast((result) => result.value.length > 0)?.value ?? results[0]?.value ?? [];
    return isExpression
      ? value
      : value.exactly && value.exactly !== "text" && results.length === 1
        ? someOf(value)
        : inexact(value);
  }
}
