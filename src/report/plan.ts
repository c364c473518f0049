import process from "node:process";
import type { FileEdit } from "../host/file-edit.ts";
import type { Host } from "../host/host.ts";
import { editsOf, type Notice, type Plan } from "../install/plan.ts";
import { patchText } from "./patch.ts";
import { colour, paragraph, print } from "./terminal.ts";
import { shownPath } from "./viewpoint.ts";

const shown = (host: Host, path: string): string => shownPath(path, { host, cwd: process.cwd() });

/** `host` shows the files before the edits. */
export function changeLines(host: Host, edits: readonly FileEdit[]): string[] {
  return edits.map((edit) => {
    if (edit.kind === "delete") return `  ${colour.red("remove")}  ${shown(host, edit.path)}`;
    return `  ${host.stat(edit.path) ? colour.yellow("change") : colour.green("create")}  ${shown(host, edit.path)}`;
  });
}

/** A bundle is only named: it is one line of hundreds of kilobytes. */
export function printDiffs(host: Host, plan: Plan): void {
  const last = new Set(editsOf(plan));
  for (const { root, edits } of plan.changes) {
    for (const edit of edits.filter((one) => last.has(one))) {
      if (edit.path.endsWith(".cjs")) print(`${changeLines(host, [edit])[0]?.trim()} (the bundled guard, not shown)`);
      else print(patchText(host, [edit], root));
    }
  }
}

const HEADINGS = { problem: "Not done:", step: "Left for you:", note: "Good to know:" } as const;

export function printNotices(host: Host, notices: readonly Notice[]): void {
  for (const [level, heading] of Object.entries(HEADINGS)) {
    const lines = notices
      .filter((notice) => notice.level === level)
      .map(({ file, line, text }) => (file ? `${shown(host, file)}${line ? `:${line}` : ""}: ${text}` : text))
      .map((text) => `  - ${paragraph(text, "    ").trimStart()}`);
    if (lines.length > 0) print(`\n${(level === "problem" ? colour.red : colour.bold)(heading)}\n${lines.join("\n")}`);
  }
}
