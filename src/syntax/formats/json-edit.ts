import { createScanner, type Node } from "jsonc-parser";
import { parseJson } from "./json.ts";
import type { KeyPath } from "./place.ts";
import { applyTextEdits, lineEnding, type TextEdit } from "./text-edit.ts";

// Each function touches only the characters of the value in question, so removing what was added gives back the same
// bytes. jsonc-parser's own `modify` reformats the neighbouring lines. The text must parse, comments and commas aside.

const read = (text: string) => parseJson(text, { comments: true, trailingCommas: true });
const endOf = (node: Node): number => node.offset + node.length;
const lineStart = (text: string, offset: number): number => text.lastIndexOf("\n", offset - 1) + 1;
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
const indentUnit = (text: string): string => /\n([ \t]+)["{[]/.exec(text)?.[1] ?? "  ";

function spaceBefore(text: string, offset: number): number {
  let start = offset;
  while (/[ \t\r\n]/.test(text[start - 1] ?? "")) start--;
  return start;
}

/** The offset of the comma that follows `node`, past any comments. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** On one line without `indent`; otherwise laid out as the file is. */
function render(text: string, value: unknown, indent?: string): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", lineEnding(text) + indent);
}

function append(text: string, container: Node, value: unknown, key?: string): TextEdit[] {
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const insert = (at: number, added: string): TextEdit => ({ start: at, end: at, text: added });
  const [eol, last, close] = [lineEnding(text), container.children?.at(-1), endOf(container) - 1];
  const at = spaceBefore(text, close);
  if (!last) {
    const outer = indentAt(text, container.offset);
    const inner = outer + indentUnit(text);
    const closing = text.slice(at, close).includes("\n") ? "" : eol + outer;
    return [insert(at, eol + inner + label + render(text, value, inner) + closing)];
  }
  const isInline = !text.slice(container.offset, last.offset).includes("\n");
  const indent = isInline ? undefined : indentAt(text, last.offset);
  const item = (isInline ? " " : eol + indent) + label + render(text, value, indent);
  const comma = commaAfter(text, last);
  if (comma !== undefined) return [insert(isInline ? comma + 1 : at, `${item},`)];
  return [insert(endOf(last), ","), insert(isInline ? endOf(last) : at, item)];
}

const nested = (path: KeyPath, value: unknown): unknown =>
  path.reduceRight((inner, step) => (typeof step === "number" ? [inner] : { [step]: inner }), value);

/** Sets a value, creating what is missing above it. An index that the list does not have, such as -1, appends. */
export function setJson(text: string, path: KeyPath, value: unknown): string {
  const document = read(text);
  for (let depth = path.length; depth >= 0; depth--) {
    const node = document.nodeAt(path.slice(0, depth));
    if (!node) continue;
    const step = path[depth];
    if (step !== undefined && node.type === (typeof step === "number" ? "array" : "object")) {
      const key = typeof step === "string" ? step : undefined;
      return applyTextEdits(text, append(text, node, nested(path.slice(depth + 1), value), key));
    }
    const replacement = render(text, nested(path.slice(depth), value), indentAt(text, node.offset));
    return applyTextEdits(text, [{ start: node.offset, end: endOf(node), text: replacement }]);
  }
  return text + render(text, nested(path, value), "") + lineEnding(text);
}

/** The value on the way to the list or object at `path` that `setJson` would have to replace, and so lose. */
export function misfitOn(
  text: string,
  path: readonly string[],
  type: "array" | "object",
): { line: number; why: string } | undefined {
  const document = read(text);
  for (let depth = 0; depth <= path.length; depth++) {
    const [above, wanted] = [path.slice(0, depth), depth === path.length ? type : "object"];
    if ((document.nodeAt(above)?.type ?? wanted) === wanted) continue;
    const name = depth > 0 ? `\`${above.join(".")}\`` : "it";
    return { line: document.lineOf(above), why: `${name} is not ${wanted === "array" ? "a list" : "an object"}` };
  }
  return undefined;
}

/** Adds an item to the end of the list at `path`, creating the list if it is missing. */
export const appendJson = (text: string, path: KeyPath, item: unknown): string => setJson(text, [...path, -1], item);

/** Removes a key or an item. A container that is left with only white space closes up. */
export function removeJson(text: string, path: KeyPath): string {
  const value = read(text).nodeAt(path);
  const node = value?.parent?.type === "property" ? value.parent : value;
  const container = node?.parent;
  if (!node || !container?.children) return text;
  const cut = (start: number, end: number): TextEdit => ({ start, end, text: "" });
  const previous = container.children[container.children.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  const start = spaceBefore(text, node.offset);
  const isAlone = start === container.offset + 1 && text.slice(endOf(node), endOf(container) - 1).trim() === "";
  if (isAlone) return applyTextEdits(text, [cut(start, endOf(container) - 1)]);
  // What follows on the same line moves into the place of the item, and so stays out of a comment above.
  const sharesLine = comma !== undefined && comma >= endOf(node) && /^[ \t]*[^\s\]}]/.test(text.slice(comma + 1));
  if (sharesLine) return applyTextEdits(text, [cut(node.offset, comma + 1 + text.slice(comma + 1).search(/\S/))]);
  const followsComment = text.slice(lineStart(text, start), start).includes("//") && start !== (comma ?? 0) + 1;
  const needsBreak = followsComment && /^[ \t]*,?[ \t]*[\]}]/.test(text.slice(endOf(node)));
  const commas = comma === undefined ? [] : [cut(comma, comma + 1)];
  return applyTextEdits(text, [cut(needsBreak ? node.offset : start, endOf(node)), ...commas]);
}
