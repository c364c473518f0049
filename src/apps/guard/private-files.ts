import { mkdirSync, renameSync, writeFileSync } from "../../host/machine/fs.ts";
import { dirname } from "../../host/paths.ts";

/** The folder ignores itself, in case it lies in a work tree. */
export function makePrivateFolder(folder: string): void {
  if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeFileSync(`${folder}/.gitignore`, "*\n");
}

/** Calls run side by side, so a reader must never see half a file. */
export function replaceFile(file: string, content: string | Uint8Array): void {
  const draft = `${file}.${process.pid}`;
  makePrivateFolder(dirname(file));
  writeFileSync(draft, content, { mode: 0o600 });
  renameSync(draft, file);
}

/** For records that are only a convenience: a read-only or full disk must not change an answer. */
export function ifPossible<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
