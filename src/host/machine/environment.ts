// This machine's environment as it comes in, and as it goes out to the programs that cerrojo starts.

import process from "node:process";
import type { Host } from "../host.ts";
import { ancestors, basename, dirname, ON_WINDOWS, resolve } from "../paths.ts";
import { pathFolders } from "../search-path.ts";
import { fromWindows, toWindows, withWindowsPaths } from "../windows-paths.ts";
import { statSync } from "./fs.ts";

type Environment = Host["env"];

export const SYSTEM: Host["system"] = ON_WINDOWS ? "windows" : process.platform === "darwin" ? "macos" : undefined;

const ONE_WINDOWS_PATH = /^(?:[a-z]:[\\/]|\\\\)[^;]*$/i;

/** Windows ignores the letter case of a variable's name, so each is also there in capitals. HOME is as agents see it. */
export function windowsEnvironment(env: Environment): Environment {
  const entries = Object.entries(env).flatMap(([name, value = ""]) => {
    const inner = ONE_WINDOWS_PATH.test(value) && !/^path$/i.test(name) ? fromWindows(value) : value;
    return [name, name.toUpperCase()].map((spelled) => [spelled, inner]);
  });
  const all: Environment = Object.fromEntries(entries);
  return { ...all, HOME: all.USERPROFILE ?? all.HOME };
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Windows itself looks in the current folder first, where a repository could keep a `git.exe` of its own. */
const onWindowsPath = (file: string): string | undefined =>
  pathFolders({ system: "windows", env: process.env })
    .map((folder) => resolve(folder, file))
    .find(isFile);

/** The Unix shell of Git for Windows, which is seldom on the PATH. The `bash.exe` that is there may be WSL's. */
export function gitForWindowsShell(): string | undefined {
  const git = onWindowsPath("git.exe");
  const beside = git ? ancestors(dirname(git)).slice(1, -2) : [];
  return beside.map((folder) => `${folder}/bin/bash.exe`).find(isFile) ?? onWindowsPath("sh.exe");
}

/** The file that a program's name stands for. Where there is none, a path that gives the usual error. */
export function programFile(name: string): string {
  if (!ON_WINDOWS) return name;
  const file = /\.(exe|com)$/i.test(name) ? name : `${name}.exe`;
  const isShell = /^(\/bin\/)?(ba)?sh$/.test(name);
  const found = isShell ? gitForWindowsShell() : /[\\/]/.test(name) ? name : onWindowsPath(file);
  // cmd would take a slash in its own name for the start of an option.
  return toWindows(found ?? resolve(process.execPath, basename(file))).replaceAll("/", "\\");
}

interface Placed {
  readonly cwd?: string;
  readonly env?: Environment;
}

/** The arguments of `spawn` and its like, with each path as the system takes it. */
export function forSystem<const Options extends object>(
  program: string,
  args: readonly string[],
  options: Options & Placed,
): [program: string, args: string[], options: Options] {
  if (!ON_WINDOWS) return [program, [...args], options];
  const { cwd, env } = options;
  const variables = Object.entries(env ?? process.env).map(([name, value]) => [name, value && toWindows(value)]);
  const placed = { cwd: cwd && toWindows(cwd), env: Object.fromEntries(variables), windowsHide: true };
  return [programFile(program), args.map(toWindows), { ...options, ...placed }];
}

/** A text that is about to be printed, with any path in it as the user would type it. */
export const withTypedPaths = (text: string): string => (ON_WINDOWS ? withWindowsPaths(text) : text);

/** Git sets these for a hook. With them, a git command that is meant for another repository would act on the hook's. */
const SET_FOR_HOOKS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$/;

export const environmentOutsideHook = (): Environment =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !SET_FOR_HOOKS.test(name)));
