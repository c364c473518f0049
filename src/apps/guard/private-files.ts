import type { Host } from "../../host/host.ts";
import { mkdirSync, rmSync, writeFileSync } from "../../host/machine/fs.ts";
import { replaceAtomically } from "../../host/machine/replace.ts";
import { dirname, join } from "../../host/paths.ts";

/** The folder ignores itself, in case it lies in a work tree. */
export function makePrivateFolder(folder: string): void {
  if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeFileSync(`${folder}/.gitignore`, "*\n");
}

/** Writes a file that only this user can read. Guards run side by side, so each has its own draft. */
export function replaceFile(file: string, content: string | Uint8Array): void {
  makePrivateFolder(dirname(file));
  replaceAtomically(file, `${file}.${process.pid}`, (draft) => writeFileSync(draft, content, { mode: 0o600 }));
}

/** Removes the files and folders in `folder` that have not changed for that long. */
export function removeOlderThan(host: Host, folder: string, milliseconds: number): void {
  for (const { name } of host.list(folder)) {
    const path = join(folder, name);
    const isOld = name !== ".gitignore" && Date.now() - (host.stat(path)?.modified ?? 0) > milliseconds;
    if (isOld) rmSync(path, { recursive: true, force: true });
  }
}
