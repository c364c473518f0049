import { lstatSync, statSync } from "node:fs";

const WRITABLE_BY_OTHERS = 0o022;

/**
 * Compiled code is as good as a program, so it is kept only where planting it is no easier than replacing the guard:
 * in HOME, out of any repository's reach, in the folder that the guard refuses to let an agent write, and only for a
 * guard that this user owns. An organisation's or the system's copy never uses it.
 */
export function cacheFolder(program: string): string | undefined {
  // Windows has no owner and mode to compare. There, only its user can write a profile, and Program Files is shared.
  if (process.platform === "win32") {
    const { USERPROFILE: profile, ProgramFiles: shared = "?" } = process.env;
    return profile && !program.toLowerCase().startsWith(shared.toLowerCase()) ? `${profile}/.cerrojo/cache` : undefined;
  }
  try {
    const home: string = process.env.HOME ?? require("node:os").homedir();
    return home.startsWith("/") && statSync(program).uid === process.getuid?.() ? `${home}/.cerrojo/cache` : undefined;
  } catch {
    return undefined;
  }
}

/** False for a file that is missing, or that somebody else could have written. */
export function isOwnFile(file: string): boolean {
  const info = lstatSync(file, { throwIfNoEntry: false });
  if (!info?.isFile()) return false;
  return !process.getuid || (info.uid === process.getuid() && !(info.mode & WRITABLE_BY_OTHERS));
}
