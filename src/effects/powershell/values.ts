import type { Block } from "../../syntax/powershell/tree.ts";
import type { Source } from "../context.ts";
import { hidesValues } from "../disk.ts";
import { bounded, type Flow, flow, joined, linesOf, type Origin } from "../flow.ts";
import { fillHoles, hole, isKnown, isWhollyUnknown } from "../unknown.ts";

/** Text that came from a file, a download or a secret. */
interface Traced {
  readonly kind: "traced";
  readonly text: string;
  readonly origins: readonly Origin[];
}

/** A file or a folder, as `Get-ChildItem` gives it. */
export interface Item {
  readonly kind: "item";
  readonly path: string;
  readonly isFolder: boolean;
}

/** A hash table, or an object with properties. */
export interface Table {
  readonly kind: "table";
  /** By name in lower case. */
  readonly fields: Map<string, { readonly name: string; readonly value: Value }>;
  /** The .NET type, where its methods matter. */
  readonly type?: string;
}

export interface Script {
  readonly kind: "script";
  readonly block: Block;
  readonly source: Source;
}

/** A value that is not known is a text that is one hole (see `unknown.ts`). */
export type Value = null | boolean | number | string | Traced | Item | Table | Script | Value[];

/** What goes through a pipeline. A `Flow` stands for its lines, which are worked out only if something needs them. */
export type Stream = readonly (Value | Flow)[];

export const UNKNOWN = hole("a value");

type Kinded = Traced | Item | Table | Script;
export const is = <K extends Kinded["kind"]>(
  value: Value | undefined,
  kind: K,
): value is Extract<Kinded, { kind: K }> =>
  typeof value === "object" && value !== null && "kind" in value && value.kind === kind;
const isFlow = (part: Value | Flow): part is Flow =>
  typeof part === "object" && part !== null && !Array.isArray(part) && !("kind" in part);

export const traced = (text: string, origins: readonly Origin[]): Value =>
  origins.length > 0 ? { kind: "traced", text, origins } : text;

export function table(entries: Iterable<readonly [string, Value]>, type?: string): Table {
  return {
    kind: "table",
    type,
    fields: new Map([...entries].map(([name, value]) => [name.toLowerCase(), { name, value }])),
  };
}
export const fieldOf = ({ fields }: Table, name: string): Value | undefined => fields.get(name.toLowerCase())?.value;

export const listOf = (value: Value | undefined): Value[] =>
  Array.isArray(value) ? value : value === null || value === undefined ? [] : [value];

export function textOf(value: Value | undefined): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return bounded(value.map((one) => (Array.isArray(one) ? UNKNOWN : textOf(one))).join(" "));
  if (value.kind === "table")
    return value.type === "match" || value.type === "command" ? textOf(fieldOf(value, "value")) : UNKNOWN;
  return value.kind === "item" ? value.path : value.kind === "script" ? value.block.text : value.text;
}

export const textsOf = (value: Value | undefined): string[] => listOf(value).flatMap(listOf).map(textOf);
export const isUnknown = (value: Value): boolean =>
  (typeof value === "string" || is(value, "traced")) && isWhollyUnknown(textOf(value));

export function originsIn(...values: readonly (Stream[number] | Stream | undefined)[]): Origin[] {
  const [seen, origins] = [new Set<unknown>(values), new Set<Origin>()];
  for (const value of seen as Set<Stream[number] | undefined>) {
    if (typeof value !== "object" || value === null) continue;
    if (Array.isArray(value)) for (const one of value) seen.add(one);
    else if ("origins" in value) for (const origin of value.origins) origins.add(origin);
    else if (value.kind === "table") for (const field of value.fields.values()) seen.add(field.value);
  }
  return [...origins];
}

/** Text that was made from other values. The values of a `.env` file are holes, so text without a hole reveals none. */
export function derived(text: string, ...from: readonly (Value | undefined)[]): Value {
  const isSettings = (origin: Origin): boolean => origin.kind === "file" && hidesValues(origin.effect.path);
  const origins = originsIn(...from);
  return traced(bounded(text), isKnown(text) ? origins.filter((origin) => !isSettings(origin)) : origins);
}

/** Something that is not known, and may show what `from` holds. */
export const unknownFrom = (...from: readonly (Value | Stream | undefined)[]): Value =>
  traced(UNKNOWN, originsIn(...from));

/** Undefined where it is not known. */
export function truthOf(value: Value | undefined): boolean | undefined {
  if (Array.isArray(value)) return value.length === 1 ? truthOf(value[0]) : value.length > 0;
  if (is(value, "table") && value.type === "command") return undefined;
  if (typeof value !== "string" && !is(value, "traced")) return Boolean(value);
  const text = textOf(value);
  return text === "" ? false : fillHoles(text, "") === "" ? undefined : true;
}
export const fromTruth = (truth: boolean | undefined): Value => truth ?? UNKNOWN;

/** NaN where it is not known. */
export const numberOf = (value: Value | undefined): number =>
  typeof value === "boolean" ? Number(value) : Number(textOf(value));
export const fromNumber = (number: number): Value => (Number.isFinite(number) ? number : UNKNOWN);

export const itemsOf = (stream: Stream): Value[] =>
  stream.flatMap((part) =>
    isFlow(part) ? linesOf(part.text().replaceAll("\r\n", "\n")).map((line) => traced(line, part.origins)) : [part],
  );

/** What a variable holds after it is given the output of a command. */
export function collected(stream: Stream): Value {
  const items = itemsOf(stream);
  return items.length > 1 ? items : (items[0] ?? null);
}

/** A stream as the text that a program or a file gets. */
export function flowOf(stream: Stream): Flow {
  if (stream.every(isFlow)) return joined(stream);
  const textFor = (part: Stream[number]): string =>
    isFlow(part) ? part.text() : part === null ? "" : `${textOf(part)}\n`;
  return flow(() => stream.map(textFor).join(""), originsIn(stream));
}
