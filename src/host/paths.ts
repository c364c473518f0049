import { posix, resolve as resolveOnThisSystem, sep } from "node:path";
import { driveOf, fromWindows, toWindows } from "./windows-paths.ts";

export const { extname, isAbsolute, normalize } = posix;

// Nearly every path here is normalised already, and walking a large folder handles each many times. So these functions
// give Node's answers, but call Node, or its slower stand-in in a browser, only for the other paths.

/** True if a path is empty, or has `//`, `.`, `..` or a final slash. No regex, since the guard must compile one. */
const mayNeedNormalising = (path: string): boolean =>
  path === "" || path.includes("//") || path.includes("./") || path.endsWith("/") || path.endsWith(".");

export function dirname(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash > 1 && slash < path.length - 1 ? path.slice(0, slash) : posix.dirname(path);
}

export const basename = (path: string, suffix?: string): string =>
  suffix || path.endsWith("/") ? posix.basename(path, suffix) : path.slice(path.lastIndexOf("/") + 1);

export function join(...parts: string[]): string {
  const joined = parts.join("/").slice(parts[0] === "/" && parts.length > 1 ? 1 : 0);
  return parts[0] === "" || mayNeedNormalising(joined) ? posix.join(...parts) : joined;
}

export function relative(from: string, to: string): string {
  if (from === to) return "";
  const isBelow = from !== "" && to[from.length] === "/" && to.startsWith(from) && !mayNeedNormalising(to);
  return isBelow ? to.slice(from.length + 1) : posix.relative(from, to);
}

function resolveOnUnix(parts: string[]): string {
  const start = parts.findLastIndex((part) => part.startsWith("/"));
  const joined = parts.slice(start).join("/");
  return start === -1 || mayNeedNormalising(joined) ? posix.resolve(...parts) : joined;
}

/** This process runs on Windows. The pure layers ask `host.system` instead. */
export const ON_WINDOWS = sep === "\\";

function resolveOnWindows(from: string, typed: string): string {
  const named = fromWindows(typed, from);
  const path = isAbsolute(named) ? named : `${from}/${named}`;
  // `..` does not leave a drive.
  const drive = driveOf(path) ?? "";
  const below = posix.resolve(`/${path.slice(drive.length)}`);
  return drive && below === "/" ? drive : drive + below;
}

/** Like Node's, and gives the inner form. From a folder on a Windows drive, a path may be in any of Windows's forms. */
export function resolve(first = ".", ...rest: string[]): string {
  if (!ON_WINDOWS && driveOf(first) === undefined) return resolveOnUnix([first, ...rest]);
  const start = first.startsWith("/") ? "/" : fromWindows(resolveOnThisSystem("."));
  return [first, ...rest].reduce(resolveOnWindows, start);
}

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
  return home !== undefined && isInside(home, path) ? join("~", relative(home, path)) : toWindows(path);
}

/** From `top` down to `folder`. Empty when `folder` lies elsewhere. */
export const foldersDown = (top: string, folder: string): string[] =>
  ancestors(folder)
    .filter((above) => isInside(top, above))
    .reverse();
