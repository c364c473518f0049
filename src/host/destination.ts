import type { Host } from "./host.ts";
import { basename, dirname, join, MAX_LINK_HOPS, MAX_PATH_LENGTH, resolve } from "./paths.ts";

/** Where a write to `path` would land, though it or its folders may not exist yet. Undefined for a loop of links. */
export function destinationOf(host: Host, path: string, hops = 0): string | undefined {
  const real = host.realPath(path);
  if (real !== undefined || path === "/" || path.length > MAX_PATH_LENGTH) return real ?? path;
  const folder = hops > MAX_LINK_HOPS ? undefined : destinationOf(host, dirname(path), hops);
  if (folder === undefined) return undefined;
  const here = join(folder, basename(path));
  const target = host.linkTarget(here);
  return target === undefined ? here : destinationOf(host, resolve(folder, target), hops + 1);
}

/** What a delete of `path` removes: a link itself, and not its target. */
export const entryOf = (host: Host, path: string): string =>
  join(destinationOf(host, dirname(path)) ?? dirname(path), basename(path));
