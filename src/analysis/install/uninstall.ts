import type { FileEdit } from "../../host/file-edit.ts";
import { worktrees } from "../../host/git-facts.ts";
import { type Host, isFile, type Repository } from "../../host/host.ts";
import { isInside, join } from "../../host/paths.ts";
import { walk } from "../../host/walk.ts";
import { GUARD_FOLDER, GUARD_LAUNCHER } from "../../knowledge/policy/installed-files.ts";
import { stateFolder } from "../../knowledge/policy/local-state.ts";
import { combined, type Notice, noticesOnly, type Plan } from "./plan.ts";
import { reconcile } from "./reconcile.ts";
import { cloneSite, projectSite, type Site, userSite } from "./site.ts";

/** `leftovers` is a folder in which the guard has kept its log or its cache. */
function emptied(host: Host, site: Site, leftovers: string): Plan {
  const isOurs = isInside(site.root, leftovers) && host.realPath(leftovers) === leftovers;
  const edits = [...(isOurs ? walk(host, leftovers) : [])].map((path): FileEdit => ({ kind: "delete", path }));
  const { scope, root } = site;
  return combined(reconcile(host, site, []), { changes: [{ scope, root, edits, wasInstalled: true }], notices: [] });
}

/** Git's hooks belong to the whole clone. They cannot stay, since without the guard they would refuse every commit here. */
function otherWorktreeNotices(host: Host, repository: Repository): Notice[] {
  return worktrees(host, repository)
    .filter((folder) => folder !== repository.root && isFile(host, join(folder, GUARD_LAUNCHER)))
    .map((folder) => ({
      level: "note",
      text: `The worktree ${folder} keeps its locks, but shared git's hooks and the log with this one, and loses them too.`,
    }));
}

/** The edits that take out what `sync` wrote below `root`. It needs no policy, so a broken one is no obstacle. */
export function planUninstall(host: Host, root: string): Plan {
  const repository = host.repository(root);
  const clone = repository?.root === root ? cloneSite(host, root) : undefined;
  const project = projectSite(host, root);
  if (!repository) return emptied(host, project, stateFolder(host, root));
  if (!clone) return reconcile(host, project, []);
  return combined(
    emptied(host, clone, stateFolder(host, root)),
    reconcile(host, project, []),
    noticesOnly(clone.record ? otherWorktreeNotices(host, repository) : []),
  );
}

export function planUserUninstall(host: Host): Plan {
  const site = userSite(host);
  return emptied(host, site, join(site.root, GUARD_FOLDER, "cache"));
}
