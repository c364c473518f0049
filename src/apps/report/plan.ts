import { editsOf, type Notice, type Plan } from "../../analysis/install/plan.ts";
import type { FileEdit } from "../../host/file-edit.ts";
import type { Host } from "../../host/host.ts";
import { currentFolder } from "../../host/machine/fs.ts";
import { basename, dirname } from "../../host/paths.ts";
import { GUARD_FOLDER, GUARD_LAUNCHER } from "../../knowledge/policy/installed-files.ts";
import { groupsOf } from "../../syntax/formats/groups.ts";
import { patchText } from "./patch.ts";
import { colour, paragraph, print } from "./terminal.ts";
import { shownPath } from "./viewpoint.ts";

const shown = (host: Host, path: string): string => shownPath(path, { host, cwd: currentFolder() });

function changeLine(host: Host, edit: FileEdit): string {
  if (edit.kind === "delete") return `  ${colour.red("remove")}  ${shown(host, edit.path)}`;
  return `  ${host.stat(edit.path) ? colour.yellow("change") : colour.green("create")}  ${shown(host, edit.path)}`;
}

/** A subfolder of cerrojo's own, such as a cache. Its files grow in number with use. */
const OWN_SUBFOLDER = /^.*\/(?:\.cerrojo|\.git\/cerrojo)\/[^/]+(?=\/)/;

/** `host` shows the files before the edits. A whole folder of ours takes one line, so that the user's files stand out. */
export function changeLines(host: Host, edits: readonly FileEdit[]): string[] {
  const losesGuard = edits
    .filter(({ kind, path }) => kind === "delete" && basename(path) === basename(GUARD_LAUNCHER))
    .map(({ path }) => dirname(path));
  const guardOf = ({ kind, path }: FileEdit): string | undefined => {
    const folder = dirname(path);
    const isWhole =
      kind === "delete" ? losesGuard.includes(folder) : basename(folder) === GUARD_FOLDER && !host.stat(folder);
    return isWhole ? folder : undefined;
  };
  const groupOf = (edit: FileEdit): string =>
    guardOf(edit) ?? (edit.kind === "delete" ? OWN_SUBFOLDER.exec(edit.path)?.[0] : undefined) ?? edit.path;
  return groupsOf(edits, groupOf).map(([first, ...others]) => {
    if (others.length === 0) return changeLine(host, first);
    const contents = `${guardOf(first) ? "the guard, in " : ""}${others.length + 1} files`;
    return `${changeLine(host, { ...first, path: groupOf(first) })}/ (${contents})`;
  });
}

/** A bundle is only named: it is one line of hundreds of kilobytes. */
export function printDiffs(host: Host, plan: Plan): void {
  const last = new Set(editsOf(plan));
  for (const { root, edits } of plan.changes) {
    for (const edit of edits.filter((one) => last.has(one))) {
      if (edit.path.endsWith(".cjs")) print(`${changeLine(host, edit).trim()} (the bundled guard, not shown)`);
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
