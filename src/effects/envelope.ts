import type { Action, Replacement } from "./action.ts";

export type FileAction = Extract<Action, { kind: "read" | "write" | "delete" }>;

interface Section {
  readonly verb: string;
  readonly path: string;
  movedTo?: string;
  readonly lines: string[];
}

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)/;

function sectionsOf(patch: string): Section[] {
  const sections: Section[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const current = sections.at(-1);
    // A header may be indented, except among hunks, where a leading space marks context.
    const isAmongHunks = current?.verb === "Update File" && current.lines.length > 0;
    const [, verb, path = ""] = HEADER.exec(isAmongHunks ? line : line.trimStart()) ?? [];
    if (verb === "Move to" && current) current.movedTo = path.trim();
    else if (verb) sections.push({ verb, path: path.trim(), lines: [] });
    else if (!line.startsWith("***")) current?.lines.push(line);
  }
  return sections;
}

const side = (lines: readonly string[], marks: string): string =>
  lines
    .filter((line) => line !== "" && marks.includes(line.charAt(0)))
    .map((line) => line.slice(1))
    .join("\n");

function editsOf(lines: readonly string[]): Replacement[] {
  const hunks: string[][] = [[]];
  for (const [index, line] of lines.entries()) {
    if (line.startsWith("@@")) hunks.push([]);
    else hunks.at(-1)?.push(line === "" && index < lines.length - 1 ? " " : line);
  }
  return hunks.filter((hunk) => hunk.length > 0).map((hunk) => ({ old: side(hunk, " -"), new: side(hunk, " +") }));
}

function actionsOf({ verb, path, movedTo, lines }: Section): FileAction[] {
  if (verb === "Delete File") return [{ kind: "delete", path }];
  if (verb === "Add File") return [{ kind: "write", path, content: lines.length > 0 ? `${side(lines, "+")}\n` : "" }];
  if (movedTo === undefined || movedTo === path) return [{ kind: "write", path, edits: editsOf(lines) }];
  return [
    { kind: "read", path },
    { kind: "write", path: movedTo, from: path, edits: editsOf(lines) },
    { kind: "delete", path },
  ];
}

/** What a patch in the `apply_patch` format of Codex and Copilot does, file by file. */
export const patchActions = (patch: unknown): FileAction[] =>
  typeof patch === "string" ? sectionsOf(patch).flatMap(actionsOf) : [];

const marked = (mark: string, text = ""): string[] =>
  text === ""
    ? []
    : text
        .replace(/\n$/, "")
        .split("\n")
        .map((line) => `${mark}${line}`);

/** The patch that does a write or a delete. */
export function patchFor(action: Extract<Action, { kind: "write" | "delete" }>): string {
  const whole = (lines: readonly string[]): string => ["*** Begin Patch", ...lines, "*** End Patch\n"].join("\n");
  if (action.kind === "delete") return whole([`*** Delete File: ${action.path}`]);
  if (!action.edits) return whole([`*** Add File: ${action.path}`, ...marked("+", action.content)]);
  const hunks = action.edits.flatMap((edit) => ["@@", ...marked("-", edit.old), ...marked("+", edit.new)]);
  return whole([`*** Update File: ${action.path}`, ...hunks]);
}
