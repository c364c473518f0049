// Tells the lines that `sync` wrote from those that a person added or changed. The record keeps a sum for each line, and
// not one for the whole text, so that the lines of two merged branches are still recognised.

import { withBothSides } from "./conflict.ts";

export const unixText = (text: string): string => text.replaceAll("\r\n", "\n");

/** FNV-1a. It notices an edit; it is no defence against one. */
export function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16);
}

/** Without what formatters change: spaces, quotes, escapes, bullets and emphasis. */
const plain = (line: string): string => line.replace(/[\s"'\\*_+-]/g, "");

export const lineSums = (text: string): string[] => [
  ...new Set(text.split("\n").map(plain).filter(Boolean).map(checksum)),
];

/** The most lines into which a formatter may have wrapped one line. */
const MAX_FOLDS = 40;

/** How many lines from `start` on are one line that `sync` wrote, wrapped by a formatter. 0 if they are not. */
function foldsOfOurs(lines: readonly string[], start: number, ours: ReadonlySet<string>): number {
  let [joined, count] = ["", 0];
  for (const [index, line] of lines.slice(start, start + MAX_FOLDS).entries()) {
    if (line.trim() === "") break;
    joined += plain(line);
    if (ours.has(checksum(joined))) count = index + 1;
  }
  return count;
}

/** The lines of `text` that have none of the sums, in order. Both sides of a conflict count. */
export function linesByHand(text: string, sums: readonly string[]): string {
  const [lines, ours] = [unixText(withBothSides(text)).split("\n"), new Set(sums)];
  const found: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const folds = foldsOfOurs(lines, at, ours);
    if (folds === 0) found.push(lines[at] ?? "");
    at += folds || 1;
  }
  return found
    .join("\n")
    .replace(/^\s*\n/, "")
    .trimEnd();
}
