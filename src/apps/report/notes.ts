import type { NoteProblem } from "../../knowledge/notes/note.ts";
import type { NoteSummary } from "../../knowledge/notes/summary.ts";
import { plural } from "../../syntax/formats/wording.ts";
import { colour, paragraph, printable, printableLine, warn } from "./terminal.ts";
import { shownPath, type Viewpoint } from "./viewpoint.ts";

function marks({ status, supersededBy, byAssistant }: NoteSummary): string {
  const standing = supersededBy.length > 0 ? `superseded by ${supersededBy.join(", ")}` : status;
  const all = [...(status === "current" ? [] : [standing]), ...(byAssistant ? ["written by an assistant"] : [])];
  return all.length > 0 ? `  ${colour.yellow(`[${printableLine(all.join("; "))}]`)}` : "";
}

export function noteHeading(note: NoteSummary, from: Viewpoint, indent = ""): string {
  const origin = [note.date, `${printableLine(note.store)} store`, shownPath(note.file, from)]
    .filter(Boolean)
    .join(" · ");
  return `${indent}${colour.bold(printableLine(note.title))}${marks(note)}\n${indent}  ${colour.dim(origin)}`;
}

export const noteText = (note: NoteSummary, from: Viewpoint, indent = ""): string =>
  [noteHeading(note, from, indent), note.gist && paragraph(note.gist, `${indent}  `)].filter(Boolean).join("\n");

export function wholeNoteText(note: NoteSummary & { readonly text: string }, from: Viewpoint): string {
  const concerns = (["tags", "paths", "rules"] as const)
    .filter((key) => note[key].length > 0)
    .map((key) => `  ${key}: ${printableLine(note[key].join(", "))}\n`);
  return `${noteHeading(note, from)}\n${concerns.join("")}\n${printable(note.text.replace(/^# .*\n*/, ""))}`;
}

const PROBLEMS_SHOWN = 5;

export function warnOfProblems(problems: readonly NoteProblem[], from: Viewpoint): void {
  for (const { at, message } of problems.slice(0, PROBLEMS_SHOWN))
    warn(`${shownPath(at.file, from)}:${at.line}: ${message}`);
  const more = problems.length - PROBLEMS_SHOWN;
  if (more > 0) warn(`and ${plural(more, "more problem")}; --json lists them all.`);
}
