import { type Host, isFile } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import {
  CHECKS_WORKFLOW,
  GUARD_LAUNCHER,
  GUARD_PROGRAM,
  RULES_WORKFLOW,
} from "../../knowledge/policy/installed-files.ts";
import { type GitHookState, gitHookState } from "./locks/git-hooks.ts";
import type { GitHook } from "./locks/hook-manager.ts";

/** Which locks are installed in this clone, of those that apply to every agent. */
export interface InstalledRungs {
  /** The launcher and the program are both there. */
  readonly guard: boolean;
  /** Absent outside git. */
  readonly gitHooks?: Readonly<Record<GitHook, GitHookState>>;
  /** The workflow that judges a pull request's commits, and the one that runs the rules' checks. */
  readonly workflows: { readonly rules: boolean; readonly checks: boolean };
}

export function installedRungs(host: Host, root: string): InstalledRungs {
  const repository = host.repository(root);
  const has = (file: string): boolean => isFile(host, join(root, file));
  return {
    guard: has(GUARD_LAUNCHER) && has(GUARD_PROGRAM),
    gitHooks: repository && {
      "pre-commit": gitHookState(host, repository, "pre-commit"),
      "commit-msg": gitHookState(host, repository, "commit-msg"),
      "pre-push": gitHookState(host, repository, "pre-push"),
    },
    workflows: { rules: has(RULES_WORKFLOW), checks: has(CHECKS_WORKFLOW) },
  };
}
