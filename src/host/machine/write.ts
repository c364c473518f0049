import { isUtf8 } from "node:buffer";
import process from "node:process";
import { destinationOf, entryOf } from "../destination.ts";
import { type FileEdit, TEMPORARY_ENDING } from "../file-edit.ts";
import type { Host } from "../host.ts";
import { ancestors, dirname, isInside, shortPath } from "../paths.ts";
import { messageOf, UserError } from "../user-error.ts";
import { diskHost } from "./disk.ts";
import {
  chmodSync,
  chownSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "./fs.ts";
import { replaceAtomically } from "./replace.ts";

function checkedTarget(host: Host, edit: FileEdit, root: string): string {
  const name = shortPath(edit.path, root);
  const target = edit.kind === "delete" ? entryOf(host, edit.path) : destinationOf(host, edit.path);
  if (target === undefined) throw new UserError(`${name} is a loop of links. Nothing was written.`);
  if (!isInside(root, target)) throw new UserError(`${name} leads to ${target}, outside ${root}. Nothing was written.`);
  const kind = host.stat(target)?.kind;
  if (edit.kind === "delete" || kind === undefined) return target;
  if (kind !== "file") throw new UserError(`${name} is not a file. Nothing was written.`);
  if (edit.kind === "write" && !isUtf8(readFileSync(target)))
    throw new UserError(`${name} is not UTF-8 text, and an edit would damage it. Nothing was written.`);
  return target;
}

/** Whoever may read the file may run it. */
const withRunBit = (mode: number, executable: boolean): number =>
  (executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111) & 0o7777;

function remove(target: string, root: string): void {
  rmSync(target, { force: true });
  for (const folder of ancestors(dirname(target))) {
    // Tools that install a git hook count on its folder being there.
    const stays = folder === root || folder.endsWith(".git/hooks");
    if (stays || !statSync(folder, { throwIfNoEntry: false }) || readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}

/**
 * Not `write-file-atomic`: on a full disk it takes a short write for a whole one, and renames the cut file into place.
 * The temporary name is fixed, so the next run clears what a killed one left.
 */
function replaceFile(target: string, text: string, executable: boolean | undefined): void {
  const before = statSync(target, { throwIfNoEntry: false });
  const temporary = target + TEMPORARY_ENDING;
  mkdirSync(dirname(target), { recursive: true });
  rmSync(temporary, { force: true });
  replaceAtomically(target, temporary, () => {
    writeFileSync(temporary, text, { flag: "wx", flush: true, mode: before ? 0o600 : 0o666 });
    if (before && process.getuid?.() === 0) chownSync(temporary, before.uid, before.gid);
    const { mode } = before ?? statSync(temporary);
    chmodSync(temporary, executable === undefined ? mode & 0o7777 : withRunBit(mode, executable));
  });
}

function apply(edit: FileEdit, target: string, root: string): void {
  if (edit.kind === "delete") remove(target, root);
  else if (edit.kind === "mode") chmodSync(target, withRunBit(statSync(target).mode, edit.executable));
  else replaceFile(target, edit.text, edit.executable);
}

/**
 * Applies the edits in order. A fault halfway leaves each file old or new, never cut.
 * All are checked first: none may land outside `root`, wherever a link leads.
 */
export function applyEdits(edits: readonly FileEdit[], root: string): void {
  const host = diskHost();
  const top = destinationOf(host, root) ?? root;
  const checked = edits.map((edit) => ({ edit, target: checkedTarget(host, edit, top) }));
  for (const { edit, target } of checked) {
    try {
      apply(edit, target, top);
    } catch (cause) {
      const why = messageOf(cause);
      throw new UserError(`Could not change ${shortPath(edit.path, top)}, which is as it was: ${why}`, { cause });
    }
  }
}
