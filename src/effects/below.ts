import type { FolderEntry } from "../host/host.ts";
import { PastLimit } from "./context.ts";

/** How many entries a search below a folder looks at, and how many more in its bulky folders. */
const MAX_ENTRIES = 250_000;
const MAX_BULKY_ENTRIES = 1000;
/** Folders that are often huge and that rules are seldom about. Only their first entries are searched. */
export const BULKY = /^(node_modules|\.git|\.venv|venv|vendor|target|__pycache__|\.next|\.cache)$/;
const BUILT = /^(dist|build|out|coverage|site-packages|\.yarn|\.gradle|\.tox|\.nuxt|\.turbo|Pods)$/;

/** Whether a relative path leads through a dependency or build folder. No limit makes the guard ask about those. */
export const isGenerated = (path: string): boolean =>
  path.split("/").some((name) => BULKY.test(name) || BUILT.test(name));

/** Counts the entries of a search, with a separate allowance for dependency and build folders. */
export class SearchBudget {
  private own = MAX_ENTRIES;
  private generated = MAX_ENTRIES;

  /** Lists `folder`, a relative path. Past the allowance, a generated folder lists as empty, and any other throws. */
  list<T>(folder: string, entries: () => readonly T[]): readonly T[] {
    const kind = isGenerated(folder) ? "generated" : "own";
    if (this[kind] <= 0 && kind === "own") throw new PastLimit("more than 250,000 files below a folder");
    const found = this[kind] > 0 ? entries() : [];
    this[kind] -= found.length;
    return found;
  }

  startBulkyFolders(): void {
    this.generated = MAX_BULKY_ENTRIES;
  }
}

/** Faster than `join`, which normalises. That matters when it is done for every file. */
export const childOf = (folder: string, name: string): string => `${folder === "/" ? "" : folder}/${name}`;

/** What is below `folder`, nearest first. Bulky folders come last, and only their first entries are given. */
export function* below(
  files: { list(folder: string): readonly FolderEntry[] },
  folder: string,
  enter: (folder: string) => boolean = () => true,
): Generator<{ path: string; kind: FolderEntry["kind"] }> {
  const queues: [string[], string[]] = [enter(folder) ? [folder] : [], []];
  const budget = new SearchBudget();
  for (const queue of queues) {
    for (const parent of queue) {
      for (const { name, kind } of budget.list(parent.slice(folder.lastIndexOf("/")), () => files.list(parent))) {
        const path = childOf(parent, name);
        yield { path, kind };
        if (kind === "folder" && enter(path)) (BULKY.test(name) ? queues[1] : queue).push(path);
      }
    }
    budget.startBulkyFolders();
  }
}
