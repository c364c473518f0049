import type { Host } from "./host.ts";
import { ancestors, join, MAX_LINK_HOPS, MAX_PATH_LENGTH, relative, resolve } from "./paths.ts";

/** A path, and where links lead it, also when the file does not exist yet. */
export function pathAndTargets(host: Host, path: string): string[] {
  if (path.length > MAX_PATH_LENGTH) return [path];
  const found = new Set([path]);
  for (const here of found) {
    const nearest = ancestors(here).find((above) => host.stat(above) ?? host.linkTarget(above));
    if (nearest === undefined || found.size > MAX_LINK_HOPS) break;
    const real = host.realPath(nearest) ?? resolve(nearest, "..", host.linkTarget(nearest) ?? nearest);
    found.add(join(real, relative(nearest, here)));
  }
  return [...found];
}
