// What a clone remembers of its guard and policy, for when the work tree does not have them: a branch from before
// `init`, `git stash -u`, a bisect, a sparse checkout or a merge conflict.

import { type Host, isFile, type Repository, readText } from "../../host/host.ts";
import { basename, dirname, join, relative } from "../../host/paths.ts";
import { GUARD_LAUNCHER, SPARE_GUARD } from "./installed-files.ts";
import { committedPolicy, parsePolicy } from "./load.ts";
import { readState, stateFolder } from "./local-state.ts";
import { POLICY_FILE, type Policy } from "./policy.ts";

/** One for each worktree. */
export interface LastGood {
  readonly version: 1;
  /** The hash of the guard that this worktree last saved as the spare. */
  readonly guard?: string;
  /** The text of each policy that had locks and loaded, by its path from the top of the worktree. */
  readonly policies?: Readonly<Record<string, string>>;
  /** The pin of each of those that extends others, by the same path. */
  readonly pins?: Readonly<Record<string, string>>;
  /** `cerrojo uninstall` ran here. */
  readonly uninstalled?: boolean;
}

/** Holds a copy of the guard's files, which runs when those of the work tree are missing or altered. */
export const spareGuardFolder = ({ commonDir }: Repository): string => join(commonDir, SPARE_GUARD);

export function lastGoodFile(host: Host, { root, gitDir, commonDir }: Repository): string {
  const worktree = gitDir === commonDir ? "" : `-${basename(gitDir)}`;
  return join(stateFolder(host, root), `last-good${worktree}.json`);
}

export const readLastGood = (host: Host, repository: Repository): LastGood => ({
  ...readState(host, lastGoodFile(host, repository)),
  version: 1,
});

/** The policies that the worktree around `folder` remembers, whether or not they are there now. */
export function rememberedPolicyFiles(host: Host, folder: string): string[] {
  const repository = host.repository(folder);
  return repository
    ? Object.keys(readLastGood(host, repository).policies ?? {}).map((name) => join(repository.root, name))
    : [];
}

/** Whether people took the locks out of `root` on purpose: here, or in a commit that this branch has. */
export function wasUninstalled(host: Host, root: string): boolean {
  const repository = host.repository(root);
  const launcher = join(root, GUARD_LAUNCHER);
  if (!repository || isFile(host, launcher)) return false;
  const { uninstalled, policies } = readLastGood(host, repository);
  if (uninstalled) return true;
  if (!policies?.[relative(repository.root, join(root, POLICY_FILE))]) return false;
  const lastChange = ["-1", "--format=", "--name-status", "--no-renames", "HEAD"];
  return repository.git(["log", ...lastChange, "--", relative(repository.root, launcher)])?.startsWith("D") === true;
}

/** The policy as last committed or, where that does not load either, as the guard last saw it. */
export function lastGoodPolicy(host: Host, file: string): Policy | undefined {
  const repository = host.repository(dirname(file));
  if (!repository) return undefined;
  const committed = committedPolicy(repository, file)?.policy;
  if (committed) return committed;
  const { policies, pins } = readLastGood(host, repository);
  const [text, pin] = [policies, pins].map((texts) => texts?.[relative(repository.root, file)]);
  return typeof text === "string" ? parsePolicy(text, file, () => pin && String(pin)).policy : undefined;
}

export const hasConflict = (host: Host, file: string): boolean => /^(<{7}|>{7}) /m.test(readText(host, file) ?? "");
