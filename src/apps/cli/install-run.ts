import process from "node:process";
import type { GuardFiles } from "../../analysis/install/locks/launcher.ts";
import { pinnedBy, releaseFiles, releaseFolder, releaseHash } from "../../analysis/install/locks/starter.ts";
import { editsOf, type Plan } from "../../analysis/install/plan.ts";
import { type Host, readText } from "../../host/host.ts";
import { ifPossible } from "../../host/if-possible.ts";
import { diskHost } from "../../host/machine/disk.ts";
import { fromSystem, readdirSync, readFileSync } from "../../host/machine/fs.ts";
import { applyEdits } from "../../host/machine/write.ts";
import { join } from "../../host/paths.ts";
import { stamped } from "../../knowledge/policy/guard-integrity.ts";
import { GUARD_PROGRAM } from "../../knowledge/policy/installed-files.ts";
import { readPolicy } from "../../knowledge/policy/load.ts";
import { stateFolder } from "../../knowledge/policy/local-state.ts";
import { POLICY_FILE } from "../../knowledge/policy/policy.ts";
import { saveSpareGuard } from "../guard/gates/set-up-clone.ts";
import { replaceFile } from "../guard/private-files.ts";
import { rememberPolicy } from "../guard/remember.ts";
import { changeLines, printDiffs, printNotices } from "../report/plan.ts";
import { print } from "../report/terminal.ts";

/** The bundles that ship beside this file, each stamped with its version and hash, and hidden from linters. */
export function guardFiles(): GuardFiles {
  const folder = fromSystem(import.meta.dirname);
  const names = readdirSync(folder).filter((name) => /^guard(-\w+)?\.cjs$/.test(name));
  return Object.fromEntries(
    names.sort().map((name) => [name, stamped(name, readFileSync(join(folder, name), "utf8"))]),
  );
}

/** With it, a project that commits a starter needs no node_modules in this clone. */
function saveRelease(host: Host, root: string): void {
  const pinned = pinnedBy(readText(host, join(root, GUARD_PROGRAM)) ?? "")?.hash;
  if (!pinned || pinned !== releaseHash(guardFiles())) return;
  const folder = join(stateFolder(host, root), releaseFolder(pinned));
  for (const [name, text] of releaseFiles(guardFiles())) replaceFile(join(folder, name), text);
}

/** A person may stash the new locks, or leave the branch, before the guard has ever run. */
export function saveLastGood(root: string): void {
  const host = diskHost();
  const [repository, file] = [host.repository(root), join(root, POLICY_FILE)];
  ifPossible(() => saveRelease(host, root));
  if (!repository) return;
  ifPossible(() => saveSpareGuard(host, repository, root));
  rememberPolicy(host, { file, root, ...readPolicy(host, file) });
}

/** Applies or previews a plan, and says what came of it. The exit status is 1 where a file had to be left alone. */
export function carryOut(host: Host, plan: Plan, { dryRun = false, quiet = false } = {}): void {
  if (dryRun) printDiffs(host, plan);
  else {
    const lines = changeLines(host, editsOf(plan));
    for (const { root, journal, edits } of plan.changes) applyEdits([...(journal ? [journal] : []), ...edits], root);
    const project = plan.changes.find(({ scope }) => scope === "project");
    if (project) saveLastGood(project.root);
    if (!quiet && lines.length > 0) print(lines.join("\n"));
  }
  printNotices(host, plan.notices);
  if (plan.notices.some(({ level }) => level === "problem")) process.exitCode = 1;
}
