import fs from "node:fs";
import { join } from "node:path";

/** Each entry at or below `path`, a folder before what is in it, with a stamp that changes when it does. */
function stampsOf(path: string, skipped: ReadonlySet<string>, stamps = new Map<string, string>()): Map<string, string> {
  const entry = skipped.has(path) ? undefined : fs.lstatSync(path, { throwIfNoEntry: false });
  if (!entry) return stamps;
  if (!entry.isDirectory()) return stamps.set(path, `${entry.ino} ${entry.size} ${entry.ctimeMs}`);
  stamps.set(path, `folder ${entry.mode}`);
  for (const name of fs.readdirSync(path)) stampsOf(join(path, name), skipped, stamps);
  return stamps;
}

function copyEntry(from: string, to: string): void {
  const entry = fs.lstatSync(from);
  if (entry.isDirectory()) fs.mkdirSync(to, { recursive: true, mode: entry.mode });
  else if (entry.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to);
  else if (entry.isFile()) fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
}

/** Backs up `folders` in `store`, except `skipped`. Returns a function that restores whatever has changed. */
export function restorePoint(folders: readonly string[], skipped: readonly string[], store: string): () => void {
  const left = new Set(skipped);
  const look = (): Map<string, string> => new Map(folders.flatMap((folder) => [...stampsOf(folder, left)]));
  const kept = look();
  for (const path of kept.keys()) copyEntry(path, join(store, path));
  return () => {
    const now = look();
    for (const [path, stamp] of now) if (kept.get(path) !== stamp) fs.rmSync(path, { recursive: true, force: true });
    for (const [path, stamp] of kept) {
      if (now.get(path) === stamp && fs.lstatSync(path, { throwIfNoEntry: false })) continue;
      copyEntry(join(store, path), path);
      kept.set(path, stampsOf(path, left).get(path) ?? "");
    }
  };
}
