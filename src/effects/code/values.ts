import { basename, dirname, extname } from "../../host/paths.ts";
import { posixRegex } from "../../syntax/shell/patterns.ts";
import type { Truth } from "../interpreter/conditions.ts";
import { hole, isKnown } from "../unknown.ts";

/**
 * The strings that an expression may be, or the items of a list. Empty when nothing is known. Only a value that is
 * `exactly` something decides a condition: this text, this list, or a list of `some` of these items.
 */
export type Value = readonly string[] & {
  readonly exactly?: "text" | "list" | "some";
  /** The items of a list of lists or of tables. */
  readonly rows?: readonly Value[];
  /** What a table holds, by key. */
  readonly fields?: ReadonlyMap<string, Value>;
};

export const MAX_VALUES = 5000;

const marked = (items: readonly string[], exactly: Value["exactly"]): Value =>
  items.every(isKnown) ? Object.assign([...items], { exactly }) : [...items];
export const exactText = (text: string): Value => marked([text], "text");
export const exactList = (items: readonly string[]): Value => marked(items, "list");
export const someOf = (items: readonly string[]): Value => marked(items, "some");
export const inexact = (value: Value): Value => (value.exactly ? [...value] : value);
/** `None`, `undefined`, and an argument that was not given. */
export const NOTHING = exactList([]);

export const fromRows = (rows: readonly Value[]): Value => Object.assign(rows.flat().slice(0, MAX_VALUES), { rows });
/** An object or a dictionary. Where it is used as a list, its items are those keys that look like paths. */
export const fromFields = (fields: ReadonlyMap<string, Value>): Value =>
  Object.assign(
    [...fields.keys()].filter((key) => /[./]/.test(key)),
    { fields },
  );

export const textOf = (value: Value): string | undefined => (value.exactly === "text" ? value[0] : undefined);
export const fromTruth = (truth: Truth): Value => (truth === undefined ? [] : truth ? exactText("true") : NOTHING);
export const truthOf = (value: Value): Truth =>
  value.exactly === "list"
    ? value.length > 0
    : value.exactly === "text" && value[0] !== "0"
      ? value[0] !== ""
      : undefined;

const orUnknown = (value: Value): Value => (value.length > 0 ? value : [hole("…")]);

export function combined(left: Value, right: Value, join: (a: string, b: string) => string): Value {
  const rights = orUnknown(right);
  return orUnknown(left)
    .slice(0, MAX_VALUES / rights.length + 1)
    .flatMap((a) => rights.map((b) => join(a, b).slice(0, 10_000)));
}

export const joinPaths = (parts: readonly Value[]): Value =>
  parts.reduce((all, part) => combined(all, part, (a, b) => `${a}/${b}`));

export function equals(left: Value, right: Value): Truth {
  const isPlain = (value: Value): boolean => value.exactly === "text" || (value.exactly === "list" && !value.length);
  return isPlain(left) && isPlain(right) ? left[0] === right[0] : undefined;
}

export function contains(whole: Value, part: Value): Truth {
  const text = textOf(part);
  if (text === undefined) return undefined;
  return whole.exactly === "list" ? whole.includes(text) : textOf(whole)?.includes(text);
}

/** A `/pattern/flags` literal. Undefined if it could take long to match. */
export function regexOf(literal: string): RegExp | undefined {
  const [, source = "", flags = ""] = literal.match(/^\/(.*)\/([a-z]*)$/) ?? [];
  return posixRegex(source, "extended", flags.replace(/[^gims]/g, ""));
}

/** `/pattern/flags.test(text)` */
export function fitsRegex(literal: string, subject: Value): Value {
  const text = textOf(subject);
  return fromTruth(text === undefined || text.length > 500 ? undefined : regexOf(literal)?.test(text));
}

/** A method that tests a text or a list. Undefined for any other. */
export function tested(name: string, self: Value, [first = []]: readonly Value[]): Value | undefined {
  if (/^includes?$/.test(name)) return fromTruth(contains(self, first));
  const side = name.match(/^(start|end)s?_?with$/i)?.[1];
  if (side === undefined) return undefined;
  const text = first.exactly === "text" || first.exactly === "list" ? textOf(self) : undefined;
  if (text === undefined) return [];
  return fromTruth(first.some((each) => (side === "start" ? text.startsWith(each) : text.endsWith(each))));
}

const PATH_PARTS: Readonly<Record<string, (path: string) => string>> = {
  name: (path) => basename(path),
  suffix: extname,
  stem: (path) => basename(path, extname(path)),
};

/** A property of a path or a list. `absolute` completes a path. */
export function property(value: Value, name: string, absolute: (path: string) => string): Value {
  if (value.fields) return inexact(value.fields.get(name) ?? []);
  const part = Object.hasOwn(PATH_PARTS, name) ? PATH_PARTS[name] : undefined;
  const text = textOf(value);
  if (part) return text === undefined ? value.map(part) : exactText(part(text));
  if (name === "parts" && text !== undefined) return exactList(text.split("/"));
  if (name === "first") return item(value, exactText("0"));
  if (name === "parent") return value.map((each) => dirname(absolute(each)));
  return /^path(name)?$/.test(name) ? inexact(value) : [];
}

/** `value[index]`, or `value[index:]`. */
export function item(value: Value, index: Value, andRest = false): Value {
  if (index[0] === undefined) return inexact(value);
  if (value.fields) return index.length === 1 ? inexact(value.fields.get(index[0]) ?? []) : [];
  if (value.rows && !andRest) return value.rows[Number(index[0])] ?? [];
  const at = Number(index[0]);
  const found = value.slice(at, andRest ? undefined : at + 1);
  if (value.exactly !== "list" || index.exactly !== "text" || Number.isNaN(at)) return Number.isNaN(at) ? [] : found;
  return andRest || found[0] === undefined ? exactList(found) : exactText(found[0]);
}
