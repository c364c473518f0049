import type { Host } from "./host.ts";
import { resolve } from "./paths.ts";
import { driveOf, fromWindowsCall } from "./windows-paths.ts";

/** Stands in for HOME when only a repository is in view, so that `~/` rules still meet `~/` paths. */
export const homeOf = (host: Host): string => host.home ?? "/~";

/** A path as a person, a tool or a setting gives it, made absolute. It may start with `~`. */
export const absolutePath = (host: Host, cwd: string, path: string): string =>
  path === "~" || path.startsWith("~/") || (host.system === "windows" && path.startsWith("~\\"))
    ? resolve(homeOf(host), `.${path.slice(1)}`)
    : resolve(cwd, path);

/**
 * A path as it is typed in PowerShell or cmd, on any system, in the inner form. A relative one stays relative, and
 * wildcards stay in. Under WSL, a drive is the folder that it is mounted on.
 */
export function windowsShellPath(host: Host, cwd: string, typed: string): string {
  if (/^(\\\\\.\\)?nul:?$/i.test(typed)) return "/dev/null";
  const named = typed.replace(/^~(?=[\\/]|$)/, () => homeOf(host));
  if (host.system === "windows" || driveOf(cwd)) return fromWindowsCall(named, cwd);
  if (!/^([a-z]:|\\\\)/i.test(named)) return named.replaceAll("\\", "/");
  return fromWindowsCall(named).replace(/^\/([A-Z]):/, (drive, letter: string) => {
    const mount = `/mnt/${letter.toLowerCase()}`;
    return host.stat(mount) ? mount : drive;
  });
}
