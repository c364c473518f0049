import type { Host } from "./host.ts";
import { driveOf, fromWindows } from "./windows-paths.ts";

/**
 * A Windows host that shows the drives, and only those network shares that the user's own `places` are on. To look at
 * another share, Windows would send the user's credentials to whatever server a repository or a call names.
 * Git Bash's own folders, such as `/usr`, are on no drive, so they are not shown either.
 */
export function onKnownDrives(host: Host, places: readonly (string | undefined)[]): Host {
  const known = new Set(places.map((place) => place && driveOf(fromWindows(place))));
  const isShown = (path: string): boolean => {
    const drive = driveOf(path);
    return drive !== undefined && (!drive.startsWith("/UNC:") || known.has(drive));
  };
  return {
    ...host,
    stat: (path) => (isShown(path) ? host.stat(path) : undefined),
    linkTarget: (path) => (isShown(path) ? host.linkTarget(path) : undefined),
    read: (path) => (isShown(path) ? host.read(path) : { problem: "missing" }),
    list: (folder) => (isShown(folder) ? host.list(folder) : []),
    members: (archive) => (isShown(archive) ? host.members?.(archive) : undefined),
    realPath(path) {
      const real = isShown(path) ? host.realPath(path) : undefined;
      // A drive letter may stand for a share.
      if (real !== undefined) known.add(driveOf(real));
      return real;
    },
  };
}
