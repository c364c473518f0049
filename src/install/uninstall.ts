import type { FileEdit } from "../host/file-edit.ts";
import type { Host } from "../host/host.ts";
import { isInside, join } from "../host/paths.ts";
import { walk } from "../host/walk.ts";
import { GUARD_FOLDER } from "../policy/installed-files.ts";
import { stateFolder } from "../policy/local-state.ts";
import { combined, type Plan } from "./plan.ts";
import { reconcile } from "./reconcile.ts";
import { cloneSite, projectSite, type Site, userSite } from "./site.ts";

/** `leftovers` is a folder in which the guard has kept its log or its cache. */
function emptied(host: Host, site: Site, leftovers: string): Plan {
  const isOurs = isInside(site.root, leftovers) && host.realPath(leftovers) === leftovers;
  const edits = [...(isOurs ? walk(host, leftovers) : [])].map((path): FileEdit => ({ kind: "delete", path }));
  const { scope, root } = site;
  return combined(reconcile(host, site, []), { changes: [{ scope, root, edits, wasInstalled: true }], notices: [] });
}

/** The edits that take out what `sync` wrote below `root`. It needs no policy, so a broken one is no obstacle. */
export function planUninstall(host: Host, root: string): Plan {
  const repository = host.repository(root);
  const clone = repository?.root === root ? cloneSite(host, root) : undefined;
  const project = projectSite(host, root);
  if (!repository) return emptied(host, project, stateFolder(host, root));
  return combined(...(clone ? [emptied(host, clone, stateFolder(host, root))] : []), reconcile(host, project, []));
}

export function planUserUninstall(host: Host): Plan {
  const site = userSite(host);
  return emptied(host, site, join(site.root, GUARD_FOLDER, "cache"));
}
