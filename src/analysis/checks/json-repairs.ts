import type { JsonDocument } from "../../syntax/formats/json.ts";
import type { KeyPath } from "../../syntax/formats/place.ts";
import type { Repair } from "./check.ts";

// These work from the offsets of the parsed document, so that a file with a thousand faults is still parsed once.

interface JsonFile {
  readonly path: string;
  readonly document: JsonDocument;
}

const edit = ({ path }: JsonFile, start: number, end: number, text: string): Repair[] => [
  { file: path, edits: [{ start, end, text }] },
];

export const replaceValue = (file: JsonFile, path: KeyPath, value: string) => replaceItem(file, path, [value]);

/** Puts several items in the place of one, each on a line of its own if that one was. */
export function replaceItem(file: JsonFile, path: KeyPath, values: readonly string[]): Repair[] | undefined {
  const node = file.document.nodeAt(path);
  if (!node) return undefined;
  const gap = /\r?\n[ \t]*$/.exec(file.document.text.slice(Math.max(0, node.offset - 200), node.offset))?.[0] ?? " ";
  return edit(
    file,
    node.offset,
    node.offset + node.length,
    values.map((value) => JSON.stringify(value)).join(`,${gap}`),
  );
}

/** Undefined when the new name is taken, since one of the two values would be lost. */
export function renameJsonKey(file: JsonFile, path: KeyPath, name: string): Repair[] | undefined {
  const key = file.document.nodeAt(path)?.parent?.children?.[0];
  if (!key || file.document.nodeAt([...path.slice(0, -1), name])) return undefined;
  return edit(file, key.offset, key.offset + key.length, JSON.stringify(name));
}

/** For an item that is not alone in its list. */
export function removeItem(file: JsonFile, path: KeyPath): Repair[] | undefined {
  const at = (step: number) => file.document.nodeAt([...path.slice(0, -1), Number(path.at(-1)) + step]);
  const [previous, item, next] = [at(-1), at(0), at(1)];
  if (item && next) return edit(file, item.offset, next.offset, "");
  return item && previous && edit(file, previous.offset + previous.length, item.offset + item.length, "");
}
