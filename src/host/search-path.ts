// Finds a program on the PATH, as a shell on the host's system does.

import type { Host } from "./host.ts";
import { join } from "./paths.ts";
import { driveOf, fromWindows } from "./windows-paths.ts";

type System = Pick<Host, "system" | "env">;

/** Relative entries are left out: through them, a repository could supply a program of its own. */
export function pathFolders({ system, env: { PATH = "" } }: System): string[] {
  if (system !== "windows") return PATH.split(":").filter((folder) => folder.startsWith("/"));
  return PATH.replaceAll('"', "")
    .split(";")
    .map((folder) => fromWindows(folder))
    .filter((folder) => driveOf(folder) !== undefined);
}

/** The names that a program's file can have. On Windows, npm's file with the bare name is for Git Bash only. */
export function programNames({ system, env: { PATHEXT = ".COM;.EXE;.BAT;.CMD" } }: System, name: string): string[] {
  if (system !== "windows") return [name];
  return (PATHEXT.match(/[^;]+/g) ?? []).map((extension) => name + extension.toLowerCase());
}

export function findProgram(host: Host, name: string): string | undefined {
  const canStart = (path: string): boolean => {
    const found = host.stat(path);
    return found?.kind === "file" && (found.executable || host.system === "windows");
  };
  const names = programNames(host, name);
  return pathFolders(host)
    .flatMap((folder) => names.map((file) => join(folder, file)))
    .find(canStart);
}
