// What PowerShell and cmd have in common: paths, wildcards, the environment, and starting a program.

import { basename, dirname, resolve } from "../host/paths.ts";
import { driveOf, fromWindows } from "../host/windows-paths.ts";
import { wildcard } from "../syntax/shell/patterns.ts";
import { childOf } from "./below.ts";
import { absolute, assign, type Context, emit, lookUp, spend } from "./context.ts";
import { kindOf } from "./files.ts";
import type { Origin, Result } from "./flow.ts";
import { start } from "./follow.ts";
import { originsOfVariable } from "./secrets.ts";
import { hole, isKnown, readable, unsetHole, withoutUnset } from "./unknown.ts";

export const isOnWindows = ({ world }: Context): boolean => world.host.system === "windows";
export const homeOf = ({ world }: Context): string => world.host.home ?? hole("$HOME");

/** A path on a Windows drive, seen from another system. WSL mounts the drives under `/mnt`. */
function mountedPath({ world, shell }: Context, typed: string): string {
  return fromWindows(typed, shell.cwd).replace(/^\/([A-Z]):/, (drive, letter: string) => {
    const mount = `/mnt/${letter.toLowerCase()}`;
    return world.host.stat(mount) ? mount : drive;
  });
}

/** A typed path as an absolute path in our own form (see `host/windows-paths.ts`). */
export function pathOf(context: Context, typed: string): string {
  const slashed = typed.replaceAll("\\", "/");
  if (/^(\/\/\.\/)?nul:?$/i.test(slashed)) return "/dev/null";
  const isOnDrive = /^(\/?[a-z]:|\\\\)/i.test(typed) && !isOnWindows(context);
  const path = absolute(context, isOnDrive ? mountedPath(context, typed) : slashed);
  return isKnown(path) ? resolve(path) : path;
}

/** The path is not known, or is on a drive or a network share that cannot be listed from here. */
export function isOutOfSight({ world }: Context, path: string): boolean {
  const drive = driveOf(path);
  return !isKnown(path) || (drive !== undefined && !world.host.stat(drive));
}

/** Wildcards ignore letter case, and a backslash in one is plain text. */
export function nameMatcher(pattern: string, { brackets = true } = {}): (name: string) => boolean {
  if (!isKnown(pattern)) return () => true;
  const matches = wildcard(pattern.toLowerCase().replace(brackets ? /[\\(]/g : /[\\([]/g, "\\$&"));
  return (name) => matches(name.toLowerCase());
}

/** The wildcards of Windows itself, which have no brackets, and in which `*.*` matches every name. */
export const dosMatcher = (pattern: string): ((name: string) => boolean) =>
  nameMatcher(pattern === "*.*" ? "*" : pattern, { brackets: false });

/** Windows hides git's folder, and other systems every name that starts with a dot. */
export const isHidden = (context: Context, name: string): boolean =>
  isOnWindows(context) ? name === ".git" : name.startsWith(".");

interface Matching {
  readonly brackets?: boolean;
  hides?(name: string): boolean;
}

/** The paths that an absolute pattern stands for. One without wildcards stands for itself. */
export function expandPath(context: Context, pattern: string, { brackets = true, hides }: Matching = {}): string[] {
  const isWild = (text: string): boolean => (brackets ? /[*?[]/ : /[*?]/).test(text);
  const { cwd } = context.shell;
  if (isOutOfSight(context, pattern) || !isWild(pattern) || pattern === cwd) return [pattern];
  // The current folder's own name is never a pattern.
  const top = pattern.startsWith(`${cwd}/`) ? cwd : (driveOf(pattern) ?? "/");
  const segments = pattern.slice(top.length).split("/").filter(Boolean);
  const found = segments.reduce(
    (folders, segment) => {
      if (!isWild(segment)) return folders.map((folder) => childOf(folder, segment));
      const matches = nameMatcher(segment, { brackets });
      return folders.flatMap((folder) => {
        const entries = context.world.disk.list(folder);
        spend(context.world, 0, entries.length + 1);
        return entries.flatMap(({ name }) => (matches(name) && !hides?.(name) ? childOf(folder, name) : []));
      });
    },
    [top],
  );
  return segments.some(isWild) ? found.filter((path) => kindOf(context, path)) : found;
}

/** The paths that `typed` may mean. If `$dir` is not set, `$dir\*` is the root of the disk, so that is added. */
export function readingsOf(typed: string): string[] {
  const emptied = withoutUnset(typed);
  return emptied !== typed && /^[\\/]\*?$/.test(emptied) ? [typed, "/"] : [typed];
}

/** Variables that every Windows has, for a call that is judged where they are missing. */
const USUAL_VALUES: Readonly<Record<string, string>> = {
  USERPROFILE: "~",
  HOMEPATH: "~",
  HOMEDRIVE: "",
  APPDATA: "~/AppData/Roaming",
  LOCALAPPDATA: "~/AppData/Local",
  TEMP: "/tmp",
  TMP: "/tmp",
  SYSTEMDRIVE: "C:",
  SYSTEMROOT: "C:/Windows",
  WINDIR: "C:/Windows",
  PROGRAMFILES: "C:/Program Files",
  PROGRAMDATA: "C:/ProgramData",
  COMSPEC: "cmd",
};

const spelled = (context: Context, name: string): string =>
  lookUp(context, name) && !isOnWindows(context) ? name : name.toUpperCase();

/** `label` stands for a value that is not known. */
export function variableOf(
  context: Context,
  typed: string,
  label: string,
): { text: string; origins: readonly Origin[] } {
  const name = spelled(context, typed);
  const usual = USUAL_VALUES[name]?.replace("~", () => homeOf(context));
  const isCleared = context.shell.variables.has(name);
  const text = lookUp(context, name)?.values[0] ?? (isCleared ? "" : (usual ?? unsetHole(label)));
  return { text, origins: originsOfVariable(context, name) };
}

/** An empty value removes the variable. */
export function setVariable(context: Context, name: string, text: string, origins: readonly Origin[] = []): void {
  const key = /^npm_/.test(name) ? name : spelled(context, name);
  assign(context, key, text === "" ? [] : [text], { origins, exported: true });
}

/** Moves to a folder, unless it is known to be missing. */
export function changeFolder(context: Context, path: string): void {
  const { disk } = context.world;
  if (isOutOfSight(context, path)) context.shell.cwd = path;
  else if (disk.unsure || disk.kind(path) === "folder") context.shell.cwd = disk.real(path);
  context.shell.variables.delete("PWD");
}

export function popFolder(context: Context): void {
  const [last, ...rest] = context.shell.folders;
  if (last !== undefined) Object.assign(context.shell, { cwd: last, folders: rest });
}

/** Gives a path forward slashes, which the tables of programs expect. A pattern or a message keeps its backslashes. */
function asOperand(context: Context, word: string): string {
  if (/^~([\\/]|$)/.test(word)) return pathOf(context, homeOf(context) + word.slice(1));
  if (/^[a-z]:[\\/][^\n]*$/i.test(word))
    return isOnWindows(context) ? word.replaceAll("\\", "/") : pathOf(context, word);
  if (!word.includes("\\") || /[\n|]/.test(word)) return word;
  const slashed = word.replaceAll("\\", "/");
  const isPath = /^\.{1,2}\//.test(slashed) || (!word.startsWith("\\") && kindOf(context, dirname(`${slashed}x`)));
  return isPath ? slashed : word;
}

/** Starts a program that is no part of the shell. */
export function startProgram(context: Context, [typed = "", ...args]: readonly string[]): Result {
  const path = typed.replaceAll("\\", "/").replace(/(?<=(?:gradlew|mvnw))\.(bat|cmd)$/i, "");
  const isByName = /\.exe$/i.test(path) || !path.includes("/");
  const name = isByName && isKnown(basename(path)) ? basename(path).toLowerCase() : path;
  // These read their arguments as Windows wrote them.
  const keepsSlashes = /^(cmd|pwsh|powershell|reg|findstr|forfiles)(\.exe)?$/.test(name);
  return start(context, [name, ...(keepsSlashes ? args : args.map((word) => asOperand(context, word)))]);
}

/** Records a command of the shell itself, so that a rule on commands can name it. */
export function noticeBuiltIn(context: Context, program: string, typed: readonly string[], downloaded = false): void {
  const args = typed.map(readable);
  emit(context, {
    kind: "run",
    program,
    args,
    operands: args.filter((arg) => !arg.startsWith("-")),
    options: args.filter((arg) => arg.startsWith("-")),
    optionValues: (name) => args.filter((_, at) => args[at - 1] === name),
    known: true,
    isBuiltIn: true,
    cwd: isKnown(context.shell.cwd) ? context.shell.cwd : undefined,
    downloaded,
  });
}
