import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { destinationOf, entryOf } from "../../host/destination.ts";
import type { FileEdit } from "../../host/file-edit.ts";
import { type Host, readText } from "../../host/host.ts";
import { type MemoryEntry, memoryHost } from "../../host/memory.ts";
import { relative } from "../../host/paths.ts";

const targetOf = (host: Host, edit: FileEdit): string =>
  edit.kind === "delete" ? entryOf(host, edit.path) : (destinationOf(host, edit.path) ?? edit.path);

function entryAfter(host: Host, edit: FileEdit): MemoryEntry {
  if (edit.kind === "delete") return null;
  const { executable } = edit;
  if (edit.kind === "mode")
    return { size: host.stat(edit.path)?.size ?? 0, executable, read: () => host.read(edit.path) };
  const { text } = edit;
  return executable === undefined ? text : { size: text.length, executable, read: () => ({ text }) };
}

/** A host that shows the files as they would be after the edits. Give at most one edit for each file. */
export function withEdits(host: Host, edits: readonly FileEdit[]): Host {
  return memoryHost(new Map(edits.map((edit) => [targetOf(host, edit), entryAfter(host, edit)])), host);
}

const gitMode = (executable = false): string => (executable ? "100755" : "100644");

function modeLines(host: Host, edit: FileEdit): string {
  const before = host.stat(edit.path);
  if (edit.kind === "delete") return `deleted file mode ${gitMode(before?.executable)}\n`;
  if (!before) return `new file mode ${gitMode(edit.executable)}\n`;
  if ((edit.executable ?? before.executable) === before.executable) return "";
  return `old mode ${gitMode(before.executable)}\nnew mode ${gitMode(edit.executable)}\n`;
}

/** One edit as a unified diff that `git apply` takes, with paths from `root`. */
export function diffOf(host: Host, edit: FileEdit, root: string): string {
  const name = relative(root, targetOf(host, edit));
  const header = `diff --git a/${name} b/${name}\n${modeLines(host, edit)}`;
  const before = readText(host, edit.path);
  const after = edit.kind === "write" ? edit.text : undefined;
  if (edit.kind === "mode" || (before ?? "") === (after ?? "")) return header;
  const [from, to] = [
    before === undefined ? "/dev/null" : `a/${name}`,
    after === undefined ? "/dev/null" : `b/${name}`,
  ];
  if (before?.includes("\0")) return `${header}Binary files ${from} and ${to} differ\n`;
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return header + createTwoFilesPatch(from, to, before ?? "", after ?? "", undefined, undefined, options);
}
