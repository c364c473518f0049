import { folderRuns } from "../../../host/file-list.ts";
import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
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

function stemEnd(path: string, start: number): number {
  const dot = path.indexOf(".", start + 1);
  return dot === -1 ? path.length : dot;
}

/** A name up to its first dot, in lower case. */
export function stemOf(path: string): string {
  const start = path.lastIndexOf("/") + 1;
  return path.slice(start, stemEnd(path, start)).toLowerCase();
}

const caseless = (code: number): number => (code < 128 ? code & 31 : 0);

/** Equal stems have equal keys. A number, since cutting out and hashing every name of a large repository is slow. */
function keyOf(path: string, start = path.lastIndexOf("/") + 1): number {
  const end = stemEnd(path, start);
  return ((end - start) << 10) | (caseless(path.charCodeAt(start)) << 5) | caseless(path.charCodeAt(end - 1));
}

/** Remembered by the list, which the language server keeps from one edit to the next. */
const indexOf = memoize((files: readonly string[]) => {
  const folders = new Set([""]);
  const byKey = new Map<number, string[]>();
  function add(path: string, key: number): void {
    if (!byKey.get(key)?.push(path)) byKey.set(key, [path]);
  }
  for (const run of folderRuns(files)) {
    const nameStart = run.folder === "" ? 0 : run.folder.length + 1;
    for (const file of run.files) add(file, keyOf(file, nameStart));
    for (let folder = run.folder; !folders.has(folder); folder = parentOf(folder)) {
      folders.add(folder);
      add(folder, keyOf(folder));
    }
  }
  const alike = (path: string): readonly string[] => byKey.get(keyOf(path)) ?? [];
  const withStem = memoize((stem: string) => alike(stem).filter((path) => stemOf(path) === stem));
  return { folders, withStem, isListed: (path: string): boolean => path === "" || alike(path).includes(path) };
});

export const treeOf: (project: Project) => Tree = memoize((project: Project) => {
  const { folders, withStem, isListed } = indexOf(project.files());
  // Empty folders are what a move leaves behind, and no clone has them.
  const holdsFile = (folder: string): boolean =>
    project.host.list(folder).some(({ name, kind }) => kind !== "folder" || holdsFile(join(folder, name)));
  const isOnDisk = memoize((path: string): boolean => {
    const kind = project.host.stat(join(project.root, path))?.kind;
    return kind === "folder" ? holdsFile(join(project.root, path)) : kind !== undefined;
  });
  return {
    has: (path) => isListed(path) || isOnDisk(path),
    isFile: (path) => !folders.has(path) && isListed(path),
    isFolder: (path) => folders.has(path),
    withStemOf: (path) => withStem(stemOf(path)),
  };
});

/** Above this many files, searching all the code or comparing whole commits would take longer than the rest of `check`. */
const MOST_FILES = 15_000;

export const isTooLargeToSearch = (project: Project): boolean => project.files().length > MOST_FILES;

/** Whether an earlier `cd` entered a folder that is not the project's: one beside it, or one that was just made. */
export const leavesProject = (tree: Tree, after: readonly string[]): boolean =>
  after.some((folder) => !/(?:^|\/)\.\.?\/?$/.test(folder) && tree.withStemOf(folder.replace(/\/$/, "")).length === 0);
