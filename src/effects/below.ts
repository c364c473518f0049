import type { FolderEntry } from "../host/host.ts";

/** How many entries a search below a folder looks at. */
const MAX_ENTRIES = 5000;
/** Seldom what a rule is about, and often huge. */
export const BULKY = /^(node_modules|\.git|\.venv|venv|vendor|target|__pycache__|\.next|\.cache)$/;

/** What is below `folder`, nearest first and bulky folders last, so the limit cuts off the least likely part. */
export function* below(
  files: { list(folder: string): readonly FolderEntry[] },
  folder: string,
  enter: (folder: string) => boolean = () => true,
): Generator<{ path: string; kind: FolderEntry["kind"] }> {
  const queues: [string[], string[]] = [enter(folder) ? [folder] : [], []];
  let left = MAX_ENTRIES;
  for (const queue of queues) {
    for (const parent of queue) {
      if (left <= 0) return;
      for (const { name, kind } of files.list(parent)) {
        const path = `${parent === "/" ? "" : parent}/${name}`;
        left--;
        yield { path, kind };
        if (kind === "folder" && enter(path)) (BULKY.test(name) ? queues[1] : queue).push(path);
      }
    }
    left = Math.min(left, MAX_ENTRIES / 10);
  }
}
