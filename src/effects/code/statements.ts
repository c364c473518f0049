import { basename, dirname } from "../../host/paths.ts";
import { isNearBudget } from "../context.ts";
import { either, not, type Truth } from "../interpreter/conditions.ts";
import type { Block, Span } from "./blocks.ts";
import { Functions } from "./functions.ts";
import { type Binding, bare } from "./reader.ts";
import { equals, exactText, inexact, item, someOf, truthOf, type Value } from "./values.ts";
import { JUMPS, KEYWORDS } from "./words.ts";

interface Arm {
  holds(): Truth;
  readonly body: Span;
}

/** Past these, a loop runs once more, for all of its other items. */
const MAX_ROUNDS = 5000;
const MAX_PROGRAM_ROUNDS = 50;

/** Reads branches and loops. A block whose condition is not known is assumed to run. */
export class Statements extends Functions {
  protected control(): boolean {
    const { code } = this;
    this.hoist();
    if (this.method()) return true;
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
    const outer = this.exitsEarly;
    this.exitsEarly = false;
    this.uncertainBlocks += isSure ? 0 : 1;
    this.evaluate(body);
    this.uncertainBlocks -= isSure ? 0 : 1;
    const { exitsEarly } = this;
    this.exitsEarly = outer;
    return exitsEarly;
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
      const exitsEarly = this.run(body, isSure);
      if (isSure && (exitsEarly || this.endsInJump(body))) [this.at, this.exitsEarly] = [this.end, true];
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
    const most = this.machine.isProjectFile ? MAX_PROGRAM_ROUNDS : MAX_ROUNDS;
    if (value.rows && value.rows.length <= most) {
      for (const row of value.rows) {
        for (const [index, each] of names.entries()) {
          const key = exactText(row.fields ? each : `${index}`);
          this.names.set(each, { value: others.length > 0 ? item(row, key) : row, origins });
        }
        round(row);
      }
      return;
    }
    let done = 0;
    for (; isListed && done < Math.min(value.length, most) && !isNearBudget(this.machine.call.world); done++) {
      const text = exactText(value[done] ?? "");
      this.names.set(name, { value: text, origins });
      round(text);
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
    // The items' origins are added back wherever the loop uses an item.
    this.machine.touched.splice(this.machine.touched.length - items.origins.length);
    return { names: words.filter((word) => /^\$?\w+$/.test(word) && !KEYWORDS.test(word)), items };
  }

  /** For a loop whose end we cannot find. From here on, its variables hold all of the items. */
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

  /** `outer` are the names from before the loop. The others are cleared, so that each round can set them exactly. */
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
    this.visit(["<item>"], items, (value) => {
      const result = this.call({ ...lambda, code }, { args: [{ ...items, value }], named: new Map() }, false);
      kept.push(...(method !== "filter" ? result : truthOf(result) === false ? [] : value));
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
}
