import { gitHookPlacements } from "../../../analysis/install/locks/git-hooks.ts";
import { reconcile } from "../../../analysis/install/reconcile.ts";
import { cloneSite } from "../../../analysis/install/site.ts";
import { type Host, type Repository, readText } from "../../../host/host.ts";
import { applyEdits } from "../../../host/machine/write.ts";
import { join } from "../../../host/paths.ts";
import { guardDamage } from "../../../knowledge/policy/guard-integrity.ts";
import { GUARD_FOLDER } from "../../../knowledge/policy/installed-files.ts";
import { spareGuardFolder } from "../../../knowledge/policy/last-good.ts";
import { replaceFile } from "../private-files.ts";

/** Copies the guard of the project in `root` into git's own folder, if it is whole. */
export function saveSpareGuard(host: Host, repository: Repository, root: string): void {
  const folder = join(root, GUARD_FOLDER);
  if (guardDamage(host)(folder).length > 0) return;
  // By name, `guard.cjs` comes after the bundles that it pins, and the launcher last.
  for (const { name } of host.list(folder).filter(({ name }) => /^guard(-\w+)?\.(cjs|sh)$/.test(name))) {
    const [text, copy] = [readText(host, join(folder, name)), join(spareGuardFolder(repository), name)];
    if (text !== undefined && text !== readText(host, copy)) replaceFile(copy, text);
  }
}

/** Git's hooks are not cloned, so the guard adds them as `sync` would. It writes nothing in the work tree. */
export function addGitHooks(host: Host, root: string): void {
  const site = cloneSite(host, root);
  const { clone } = gitHookPlacements(host, root);
  if (!site || !clone?.length) return;
  for (const { journal, edits } of reconcile(host, site, clone).changes)
    applyEdits([...(journal ? [journal] : []), ...edits], site.root);
}
