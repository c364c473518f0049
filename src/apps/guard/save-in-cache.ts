import { readdirSync, rmSync, statSync } from "node:fs";
import { ifPossible } from "../../host/if-possible.ts";
import { replaceFile } from "./private-files.ts";

const KEPT_FILES = 60;

/** Writes a file of the cache, and removes the oldest of its kind. A name starts with its kind and a dash. */
export function saveInCache(folder: string, name: string, content: () => string | Uint8Array): void {
  ifPossible(() => {
    replaceFile(`${folder}/${name}`, content());
    const kind = name.slice(0, name.indexOf("-") + 1);
    const files = readdirSync(folder)
      .filter((other) => other.startsWith(kind))
      .map((other) => ({ path: `${folder}/${other}`, time: statSync(`${folder}/${other}`).mtimeMs }));
    for (const { path } of files.sort((a, b) => b.time - a.time).slice(KEPT_FILES)) rmSync(path, { force: true });
  });
}
