import type { Host } from "../host/host.ts";
import { combined, type Plan } from "./plan.ts";
import { reconcile } from "./reconcile.ts";
import { cloneSite, projectSite } from "./site.ts";

/** The edits that take out what `sync` wrote below `root`. It needs no policy, so a broken one is no obstacle. */
export function planUninstall(host: Host, root: string): Plan {
  const clone = host.repository(root)?.root === root ? cloneSite(host, root) : undefined;
  return combined(...[clone, projectSite(host, root)].flatMap((site) => (site ? reconcile(host, site, []) : [])));
}
