import { lazy, memoize } from "../../host/lazy.ts";
import { join } from "../../host/paths.ts";
import type { Project } from "../project.ts";

/** The project's files and folders by name. Paths are from the root, which is "". */
export interface Tree {
  /** In git's list or on the disk, through links too. */
  has(path: string): boolean;
  isFile(path: string): boolean;
  isFolder(path: string): boolean;
  /** Files and folders whose name, up to its first dot and in any letter case, is that of `path`. */
  withStemOf(path: string): readonly string[];
}

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const isBelow = (folder: string, path: string): boolean => folder === "" || path.startsWith(`${folder}/`);

function stemOf(path: string): string {
  const start = path.lastIndexOf("/") + 1;
  const dot = path.indexOf(".", start + 1);
  return path.slice(start, dot === -1 ? undefined : dot).toLowerCase();
}

/** Remembered by the list, which the language server keeps from one edit to the next. */
const indexOf = memoize((listed: readonly string[]) => {
  const files = new Set(listed);
  const folders = new Set([""]);
  for (const file of files) {
    for (let folder = parentOf(file); !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  }
  const byStem = lazy(() => {
    const index = new Map<string, string[]>();
    for (const path of [...files, ...folders]) {
      const stem = stemOf(path);
      if (!index.get(stem)?.push(path)) index.set(stem, [path]);
    }
    return index;
  });
  return { files, folders, byStem };
});

export const treeOf: (project: Project) => Tree = memoize((project: Project) => {
  const { files, folders, byStem } = indexOf(project.files());
  // An empty folder is what a move leaves behind, and no clone has it.
  const isOnDisk = memoize((path: string): boolean => {
    const kind = project.host.stat(join(project.root, path))?.kind;
    return kind === "folder" ? project.host.list(join(project.root, path)).length > 0 : kind !== undefined;
  });
  return {
    has: (path) => files.has(path) || folders.has(path) || isOnDisk(path),
    isFile: (path) => files.has(path),
    isFolder: (path) => folders.has(path),
    withStemOf: (path) => byStem().get(stemOf(path)) ?? [],
  };
});
