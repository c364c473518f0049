import type { Host } from "./host.ts";
import { memoize } from "./lazy.ts";

/** A host that looks at each path only once. */
export const cachedHost = (host: Host): Host => ({
  ...host,
  stat: memoize(host.stat),
  read: memoize(host.read),
  list: memoize(host.list),
  linkTarget: memoize(host.linkTarget),
  realPath: memoize(host.realPath),
});
