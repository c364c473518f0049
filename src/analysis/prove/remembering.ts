import type { Host } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";

/** The files as they were when first asked for. */
export const remembering = (host: Host): Host => ({
  ...host,
  stat: memoize(host.stat),
  read: memoize(host.read),
  list: memoize(host.list),
  linkTarget: memoize(host.linkTarget),
  realPath: memoize(host.realPath),
});
