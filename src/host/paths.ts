import { posix } from "node:path";

export const { basename, dirname, extname, isAbsolute, join, normalize, relative, resolve } = posix;

/** No system opens a longer path. */
export const MAX_PATH_LENGTH = 4096;
/** Past this many links in a row, the system takes them for a loop. */
export const MAX_LINK_HOPS = 40;

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** `folder` and every folder above it, nearest first. */
export function ancestors(folder: string): string[] {
  const all = [folder];
  for (let parent = dirname(folder); parent !== all.at(-1); parent = dirname(parent)) all.push(parent);
  return all;
}

/** A path as a person in `cwd` would write it. */
export function shortPath(path: string, cwd: string, home?: string): string {
  if (isInside(cwd, path)) return relative(cwd, path) || ".";
  return home !== undefined && isInside(home, path) ? join("~", relative(home, path)) : path;
}

/** From `top` down to `folder`. Empty when `folder` lies elsewhere. */
export const foldersDown = (top: string, folder: string): string[] =>
  ancestors(folder)
    .filter((above) => isInside(top, above))
    .reverse();
