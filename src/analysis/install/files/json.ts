import { GUARD_LAUNCHER } from "../../../knowledge/policy/installed-files.ts";
import { isRecord, type JsonDocument, parseJson, valueAt } from "../../../syntax/formats/json.ts";
import { appendJson, misfitOn, removeJson, setJson } from "../../../syntax/formats/json-edit.ts";
import type { KeyPath } from "../../../syntax/formats/place.ts";
import { sidesOf } from "./conflict.ts";
import { replaced } from "./marked.ts";
import { type FileRecord, type JsonEntry, Obstacle, type Settled } from "./record.ts";

/** A replacer for `JSON.stringify`. */
export const sortedKeys = (_: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** A client that saves its settings may reorder the keys. */
export const sameJson = (a: unknown, b: unknown): boolean =>
  JSON.stringify(a, sortedKeys) === JSON.stringify(b, sortedKeys);

export const distinct = <T>(items: readonly T[]): T[] => [
  ...new Map(items.map((item) => [JSON.stringify(item, sortedKeys), item])).values(),
];

let lastRead: JsonDocument | undefined;

/** Remembers the last parse, since the same text is queried several times between two edits. */
function read(text: string): JsonDocument {
  if (lastRead?.text !== text) lastRead = parseJson(text, { comments: true, trailingCommas: true });
  return lastRead;
}

const isBlank = (text: string): boolean => text.trim() === "";
const namesLauncher = (value: unknown): boolean => JSON.stringify(value)?.includes(GUARD_LAUNCHER) === true;

const valueIn = (text: string, at: KeyPath): unknown => valueAt(read(text).value, at);

function itemsAt(text: string, at: KeyPath): unknown[] {
  const list = valueIn(text, at);
  return Array.isArray(list) ? list : [];
}

const isThere = (text: string, { kind, at, value }: JsonEntry): boolean =>
  kind === "json-key" ? sameJson(valueIn(text, at), value) : itemsAt(text, at).some((item) => sameJson(item, value));

/** Removes the guard's handlers even if they were edited: one left behind would refuse every call. Other handlers stay. */
function withoutGuardHandlers(text: string, at: KeyPath): string {
  return itemsAt(text, at).reduceRight((rest: string, item, index) => {
    if (!namesLauncher(item)) return rest;
    const isShared = isRecord(item) && Array.isArray(item.hooks) && !item.hooks.every(namesLauncher);
    return isShared ? withoutGuardHandlers(rest, [...at, index, "hooks"]) : removeJson(rest, [...at, index]);
  }, text);
}

function without(text: string, entry: JsonEntry): string {
  if (namesLauncher(entry.value)) return withoutGuardHandlers(text, entry.at);
  if (!isThere(text, entry)) return text;
  if (entry.kind === "json-key") return removeJson(text, entry.at);
  return removeJson(text, [...entry.at, itemsAt(text, entry.at).findLastIndex((item) => sameJson(item, entry.value))]);
}

/** For lists and objects that are empty again: removes those that `sync` created, and restores the others' white space. */
function tidied(text: string, { made = [], blank = [] }: Partial<FileRecord>): string {
  const emptyNode = (now: string, at: KeyPath) => {
    const node = read(now).nodeAt(at);
    const span = node && { start: node.offset, end: node.offset + node.length };
    return span && /^(\[\s*\]|\{\s*\})$/.test(now.slice(span.start, span.end)) ? span : undefined;
  };
  let now = text;
  for (const at of made.toSorted((a, b) => b.length - a.length)) {
    if (emptyNode(now, at)) now = at.length > 0 ? removeJson(now, at) : now.replace(/\{\s*\}\r?\n?/, "");
  }
  for (const { at, text: spaced } of blank) {
    const span = emptyNode(now, at);
    if (span) now = replaced(now, span, spaced);
  }
  return now;
}

/** The lists and objects that adding `entry` will make, or will fill for the first time. */
function containersFor(text: string, { kind, at }: JsonEntry): Required<Pick<FileRecord, "made" | "blank">> {
  const holder = kind === "json-item" ? at : at.slice(0, -1);
  const misfit = misfitOn(text, holder, kind === "json-item" ? "array" : "object");
  if (misfit) throw new Obstacle(`${misfit.why}.`, misfit.line);
  const found: ReturnType<typeof containersFor> = { made: [], blank: [] };
  for (let depth = 0; depth <= holder.length; depth++) {
    const path = holder.slice(0, depth);
    const node = read(text).nodeAt(path);
    const written = node && text.slice(node.offset, node.offset + node.length);
    if (!node) found.made.push(path);
    else if (written && /^.\s+.$/.test(written)) found.blank.push({ at: path, text: written });
  }
  return found;
}

/** Registrations of the guard that are neither as they were written nor as they are wanted. */
function editedHandlers(text: string, ours: readonly JsonEntry[]): unknown[] {
  const withoutOthers = (item: unknown): unknown =>
    isRecord(item) && Array.isArray(item.hooks) ? { ...item, hooks: item.hooks.filter(namesLauncher) } : item;
  const lists = distinct(ours.filter(({ value }) => namesLauncher(value)).map(({ at }) => at));
  return lists
    .flatMap((at) => itemsAt(text, at).filter(namesLauncher).map(withoutOthers))
    .filter((item) => !ours.some(({ value }) => sameJson(value, item)));
}

/** Resolves a merge conflict if its two sides differ only in entries that `sync` wrote. Throws for any other. */
function withoutConflict(text: string, known: FileRecord | undefined): string {
  const sides = sidesOf(text);
  if (!sides) return text;
  const [ours, theirs] = sides.map((side) =>
    read(side).error ? undefined : (read(settleJson(side, [], known).text).value ?? {}),
  );
  if (ours !== undefined && sameJson(ours, theirs)) return sides[0];
  const line = text.slice(0, text.search(/^<{7}/m)).split("\n").length;
  throw new Obstacle("it has a merge conflict in your own settings. Resolve it, and sync again.", line);
}

/** Removes the entries that are no longer wanted, and adds the missing ones. One that the user already had stays theirs. */
export function settleJson(
  found: string,
  wanted: readonly JsonEntry[],
  known: FileRecord | undefined,
  { comments = false, trailingCommas = false } = {},
): Settled {
  const before = withoutConflict(found, known);
  // Entries can be taken out of a file that its own program would reject, but adding them there would achieve nothing.
  const { error } = wanted.length === 0 ? read(before) : parseJson(before, { comments, trailingCommas });
  if (error && !isBlank(before)) throw new Obstacle(`it is not valid JSON: ${error.cause}.`, error.line);
  const isAmong = (entries: readonly JsonEntry[], entry: JsonEntry): boolean => entries.some((e) => sameJson(e, entry));
  const earlier = known?.entries ?? [];
  let text = earlier.filter((entry) => !isAmong(wanted, entry)).reduce(without, before);
  const [made, blank] = [[...(known?.made ?? [])], [...(known?.blank ?? [])]];
  const [entries, remarks]: [JsonEntry[], string[]] = [[], []];
  for (const entry of distinct(wanted)) {
    const isOurs = isAmong(earlier, entry) || namesLauncher(entry.value);
    if (isThere(text, entry)) {
      if (isOurs) entries.push(entry);
    } else if (entry.kind === "json-key" && valueIn(text, entry.at) !== undefined) {
      const isPlaceholder = Array.isArray(entry.value) && entry.value.length === 0;
      if (!isPlaceholder)
        remarks.push(`\`${entry.at.join(".")}\` keeps its own value, not ${JSON.stringify(entry.value)}.`);
    } else {
      const containers = containersFor(text, entry);
      made.push(...containers.made);
      blank.push(...containers.blank);
      if (namesLauncher(entry.value)) text = withoutGuardHandlers(text, entry.at);
      text = (entry.kind === "json-key" ? setJson : appendJson)(text, entry.at, entry.value);
      entries.push(entry);
    }
  }
  text = tidied(text, { made, blank });
  const record = { kind: "json" as const, entries, made: distinct(made), ...(blank.length > 0 && { blank }) };
  const all = [...earlier, ...wanted];
  const left = editedHandlers(text, all);
  const lost =
    known && wanted.length > 0
      ? editedHandlers(before, all).filter((one) => !left.some((item) => sameJson(item, one)))
      : [];
  const displaced = lost.length > 0 ? `${JSON.stringify(lost, null, 2)}\n` : undefined;
  return { text, remarks, displaced, record: entries.length > 0 ? record : undefined };
}
