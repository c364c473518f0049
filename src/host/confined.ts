import type { Host } from "./host.ts";
import { memoize } from "./lazy.ts";
import { isInside } from "./paths.ts";

/** Shows `root` alone, with no HOME and no environment, so that the same files give the same answer anywhere. */
export function confinedHost(host: Host, root: string): Host {
  const realPath = memoize((path: string): string | undefined => {
    const real = isInside(root, path) && host.stat(path) ? host.realPath(path) : undefined;
    return real !== undefined && isInside(root, real) ? real : undefined;
  });
  return {
    system: host.system,
    home: undefined,
    env: {},
    withinTime: host.withinTime,
    realPath,
    stat: memoize((path: string) => (realPath(path) ? host.stat(path) : undefined)),
    linkTarget: (path) => (isInside(root, path) ? host.linkTarget(path) : undefined),
    read: memoize((path: string) => (realPath(path) ? host.read(path) : { problem: "missing" as const })),
    list: memoize((folder: string) => (realPath(folder) ? host.list(folder) : [])),
    repository(path) {
      const repository = host.repository(path);
      return repository && isInside(root, repository.root) ? repository : undefined;
    },
  };
}
