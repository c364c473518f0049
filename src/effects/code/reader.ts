import { spend } from "../context.ts";
import type { Origin } from "../flow.ts";
import { leaveUnread } from "../unread.ts";
import { Outline, type Span } from "./blocks.ts";
import type { Machine } from "./machine.ts";
import type { Language } from "./tokens.ts";
import { MAX_VALUES, type Value } from "./values.ts";

export interface Binding {
  readonly value: Value;
  readonly origins: readonly Origin[];
}

export interface Given {
  readonly args: readonly Binding[];
  readonly named: ReadonlyMap<string, Value>;
}

/** Nothing more is appended to a list or a text of this length. */
const MAX_ADDED = 500;

export const bare = (value: Value): Binding => ({ value, origins: [] });

/**
 * The place in the code, and what each name holds there. `Expressions`, `Calls`, `Functions` and `Statements` build on
 * it in turn. They know little grammar beyond brackets and skip the rest, which is why they serve five languages.
 */
export abstract class Reader {
  readonly shown: Origin[] = [];
  /** What was written to a file. */
  readonly stored: Origin[] = [];
  /** Origins whose text was only counted, tested or reduced to its keys. */
  readonly measured = new Set<Origin>();
  protected code: Outline;
  protected at = 0;
  protected end = 0;
  protected names = new Map<string, Binding>();
  /** How many of the blocks being read may not run. */
  protected uncertainBlocks = 0;
  /** The value whose method is being called, which a callback gets as its parameter. */
  protected receiver = bare([]);
  protected readonly machine: Machine;
  protected readonly language: Language;
  /** The names under which a library's functions were imported. */
  protected readonly aliases = new Map<string, string>();

  constructor(machine: Machine, language: Language, known: Readonly<Record<string, Value>>) {
    [this.machine, this.language, this.code] = [machine, language, new Outline([], language)];
    for (const [name, value] of Object.entries(known)) this.names.set(name, bare(value));
  }

  protected within<T>({ from, to }: Span, code: Outline, read: () => T): T {
    const outer = { code: this.code, at: this.at, end: this.end };
    [this.code, this.at, this.end] = [code, from, to];
    spend(this.machine.call.world, 0, 1 + ((to - from) >> 5));
    const result = read();
    [this.code, this.at, this.end] = [outer.code, outer.at, outer.end];
    return result;
  }

  protected peek(offset = 0): string {
    return this.at + offset < this.end ? this.code.word(this.at + offset) : "";
  }

  protected take(...texts: string[]): boolean {
    const found = texts.includes(this.peek());
    if (found) this.at++;
    return found;
  }

  protected traced(evaluate: () => Value): Binding {
    const { length } = this.machine.touched;
    const value = evaluate();
    return { value, origins: [...new Set(this.machine.touched.slice(length))] };
  }

  /** The first `most` strings of a value. The rest are left unread. */
  protected capped(value: Value, most = MAX_VALUES): string[] {
    if (value.length > most) leaveUnread(this.machine.call, value.slice(most).join(" "), "a very long list");
    return value.slice(0, most);
  }

  /** A list or a text is added to, or changed in some other way. */
  protected extend(name: string, added: readonly Value[], isList = false): void {
    const { value, origins } = this.names.get(name) ?? bare([]);
    if (!value.exactly && (value.length > MAX_ADDED || (value[0]?.length ?? 0) > MAX_ADDED)) {
      this.capped(added.flat(), 0);
      return;
    }
    const isText = !isList && value.length === 1 && added[0]?.exactly === "text";
    this.names.set(name, { value: isText ? [`${value[0]}${added[0]?.[0]}`] : [...value, ...added.flat()], origins });
  }

  protected hide(from: number): void {
    for (const origin of this.machine.touched.splice(from)) this.measured.add(origin);
  }

  protected hidden(evaluate: () => Value): Value {
    const { length } = this.machine.touched;
    const value = evaluate();
    this.hide(length);
    return value;
  }
}
