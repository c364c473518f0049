import { shortened } from "../../../syntax/formats/wording.ts";
import type { Excerpt } from "./snapshot.ts";

const MAX_LINE_LENGTH = 300;

/** A line of a text, with as many as `around` on each side. */
export function excerptOf(text: string | undefined, line: number, around = 0): Excerpt | undefined {
  const firstLine = Math.max(1, line - around);
  const lines = (text?.trimEnd().split(/\r?\n/, line + around) ?? [])
    .slice(firstLine - 1)
    .map((each) => shortened(each, MAX_LINE_LENGTH));
  return lines.some((each) => each.trim() !== "") ? { firstLine, lines } : undefined;
}
