// This machine's environment as it comes in, and as it goes out to the programs that cerrojo starts.

import process from "node:process";
import type { Host } from "../host.ts";
import { ON_WINDOWS, resolve } from "../paths.ts";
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

/**
 * The file that a program's name stands for. Windows looks in the current folder first, where a repository could keep
 * a `git.exe` of its own, so there the PATH alone is searched.
 */
export function programFile(name: string): string {
  if (!ON_WINDOWS || /[\\/]/.test(name)) return toWindows(name);
  const file = /\.(exe|com)$/i.test(name) ? name : `${name}.exe`;
  const folders = (process.env.PATH ?? "").replaceAll('"', "").split(";");
  const candidates = folders.filter((folder) => ONE_WINDOWS_PATH.test(folder)).map((folder) => resolve(folder, file));
  const isThere = (path: string): boolean => {
    try {
      return statSync(path).isFile();
    } catch {
      return false;
    }
  };
  // Where it is missing, a path that holds no such file gives the usual error.
  return toWindows(candidates.find(isThere) ?? resolve(process.execPath, file));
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
