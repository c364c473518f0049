import type { FolderEntry } from "../host/host.ts";
import { PastLimit } from "./context.ts";

/** How many entries a search below a folder looks at, and how many more in its bulky folders. */
export const MAX_ENTRIES = 250_000;
export const MAX_BULKY_ENTRIES = 1000;
export const tooManyEntries = (): PastLimit => new PastLimit("more than 250,000 files below a folder");
/** Seldom what a rule is about, and often huge. */
export const BULKY = /^(node_modules|\.git|\.venv|venv|vendor|target|__pycache__|\.next|\.cache)$/;

/** Spares the normalising of `join`, which counts where it is done for every file. */
export const childOf = (folder: string, name: string): string => `${folder === "/" ? "" : folder}/${name}`;

/** What is below `folder`, nearest first. Bulky folders come last, and only their first entries are given. */
export function* below(
  files: { list(folder: string): readonly FolderEntry[] },
  folder: string,
  enter: (folder: string) => boolean = () => true,
): Generator<{ path: string; kind: FolderEntry["kind"] }> {
  const queues: [string[], string[]] = [enter(folder) ? [folder] : [], []];
  let left = MAX_ENTRIES;
  for (const queue of queues) {
    for (const parent of queue) {
      if (left <= 0 && queue === queues[0]) throw tooManyEntries();
      if (left <= 0) return;
      for (const { name, kind } of files.list(parent)) {
        const path = childOf(parent, name);
        left--;
        yield { path, kind };
        if (kind === "folder" && enter(path)) (BULKY.test(name) ? queues[1] : queue).push(path);
      }
    }
    left = MAX_BULKY_ENTRIES;
  }
}
