import type { FileEdit } from "../../host/file-edit.ts";
import { worktrees } from "../../host/git-facts.ts";
import { type Host, isFile, type Repository } from "../../host/host.ts";
import { isInside, join } from "../../host/paths.ts";
import { walk } from "../../host/walk.ts";
import { GUARD_FOLDER, GUARD_LAUNCHER } from "../../knowledge/policy/installed-files.ts";
import { type LastGood, lastGoodFile, readLastGood } from "../../knowledge/policy/last-good.ts";
import { stateFolder } from "../../knowledge/policy/local-state.ts";
import { listed } from "../../syntax/formats/wording.ts";
import { combined, noticesOnly, type Plan } from "./plan.ts";
import { EDITED_FOLDER, reconcile } from "./reconcile.ts";
import { cloneSite, projectSite, type Site, userSite } from "./site.ts";

/** Takes our part out of `site`, and empties `leftovers`, the folder of the guard's log or cache, but for the file `spared`. */
function emptied(host: Host, site: Site, leftovers: string, spared?: string): Plan {
  const isOurs = isInside(site.root, leftovers) && host.realPath(leftovers) === leftovers;
  // A copy may be all that is left of someone's work.
  const copies = join(leftovers, "copies");
  const hasCopies = host.list(copies).some(({ kind }) => kind === "folder");
  const text = `The copies in ${copies} stay, for \`cerrojo undo\`. Delete that folder when you no longer need them.`;
  const isKept = (path: string): boolean =>
    path === spared || (hasCopies && isInside(copies, path)) || isInside(join(site.root, EDITED_FOLDER), path);
  const edits = [...(isOurs ? walk(host, leftovers) : [])]
    .filter((path) => !isKept(path))
    .map((path): FileEdit => ({ kind: "delete", path }));
  const { scope, root } = site;
  const notices = hasCopies ? [{ level: "note" as const, text }] : [];
  return combined(reconcile(host, site, []), { changes: [{ scope, root, edits, wasInstalled: true }], notices });
}

/** Tells git's hooks, and the guard in HOME, to leave this worktree alone although its policy stays. */
function markedUninstalled(host: Host, repository: Repository, { scope, root }: Site): Plan {
  const state: LastGood = { version: 1, uninstalled: true };
  const edit: FileEdit = { kind: "write", path: lastGoodFile(host, repository), text: `${JSON.stringify(state)}\n` };
  return { changes: [{ scope, root, edits: [edit], wasInstalled: true }], notices: [] };
}

/** A worktree on a branch from before the locks still relies on the spare guard. */
function hasLocks(host: Host, folder: string): boolean {
  const worktree = host.repository(folder);
  if (worktree?.root !== folder) return false;
  return isFile(host, join(folder, GUARD_LAUNCHER)) || readLastGood(host, worktree).policies !== undefined;
}

/** `pre-commit install` renames each hook that it finds to NAME.legacy, and goes on running it. */
function withMovedHooks(site: Site | undefined): Site | undefined {
  if (!site?.record) return site;
  const moved = Object.entries(site.record.files).map(([name, record]) => [`${name}.legacy`, record]);
  return { ...site, record: { ...site.record, files: { ...site.record.files, ...Object.fromEntries(moved) } } };
}

/** The edits that take out what `sync` wrote below `root`. It needs no policy, so a broken one is no obstacle. */
export function planUninstall(host: Host, root: string): Plan {
  const repository = host.repository(root);
  const clone = repository?.root === root ? withMovedHooks(cloneSite(host, root)) : undefined;
  const project = projectSite(host, root);
  if (!repository) return emptied(host, project, stateFolder(host, root));
  const own = reconcile(host, project, []);
  if (!clone) return own;
  const others = worktrees(host, repository).filter((folder) => folder !== root && hasLocks(host, folder));
  const isMarked = readLastGood(host, repository).uninstalled === true;
  const mark = isMarked ? [] : [markedUninstalled(host, repository, clone)];
  if (others.length > 0) {
    const text = `Git's hooks and the log stay for ${listed(others)}, and no longer act in this worktree.`;
    return combined(own, ...mark, noticesOnly([{ level: "note", text }]));
  }
  const hasUsersGuard = host.home !== undefined && isFile(host, join(host.home, GUARD_LAUNCHER));
  const needsMark = hasUsersGuard && (isMarked || project.record !== undefined);
  const spared = needsMark ? lastGoodFile(host, repository) : undefined;
  return combined(emptied(host, clone, stateFolder(host, root), spared), own, ...(needsMark ? mark : []));
}

export function planUserUninstall(host: Host): Plan {
  const site = userSite(host);
  return emptied(host, site, join(site.root, GUARD_FOLDER, "cache"));
}
