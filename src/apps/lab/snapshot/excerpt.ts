import { shortened } from "../../../syntax/formats/wording.ts";
import type { Excerpt } from "./snapshot.ts";

const MAX_LINE_LENGTH = 300;
/** For a line at fault in which we cannot tell where the fault is. */
const MAX_WHOLE_LINE = 3000;

/** The part of a long line around the longest name, path or code span that `message` takes from it. */
function partAbout(line: string, message: string): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  const names = Array.from(message.matchAll(/`([^`]+)`|[^\s`"]*\w[/._]\w[\w./-]*\w/g), ([word, code]) => code ?? word);
  const name = names.filter((each) => line.includes(each)).sort((a, b) => b.length - a.length)[0];
  if (name === undefined) return shortened(line, MAX_WHOLE_LINE);
  const start = Math.max(0, line.indexOf(name) - MAX_LINE_LENGTH / 2);
  return (start > 0 ? "…" : "") + shortened(line.slice(start), MAX_LINE_LENGTH + name.length);
}

/** A line of a text, with as many as `around` on each side. `message` is what a finding says about that line. */
export function excerptOf(text: string | undefined, line: number, around = 0, message?: string): Excerpt | undefined {
  const firstLine = Math.max(1, line - around);
  const lines = (text?.trimEnd().split(/\r?\n/, line + around) ?? [])
    .slice(firstLine - 1)
    .map((each, index) =>
      message && firstLine + index === line ? partAbout(each, message) : shortened(each, MAX_LINE_LENGTH),
    );
  return lines.some((each) => each.trim() !== "") ? { firstLine, lines } : undefined;
}
