// Ways past the locks that no committed file can close, since they depend on the clone or the machine.

import { type Host, isFile, isFolder } from "../../host/host.ts";
import { isInside, join } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { agents } from "../../knowledge/agents/all.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { GUARD_LAUNCHER } from "../../knowledge/policy/installed-files.ts";
import { guardCommand } from "../../knowledge/policy/registration.ts";
import { gitHookPlacements, gitHookState } from "./locks/git-hooks.ts";
import { activation, type GitHook, hookManager, hooksFolder, neededGitHooks } from "./locks/hook-manager.ts";

export interface IdleGitHooks {
  readonly hooks: readonly GitHook[];
  /** The command that switches them on. */
  readonly command: string;
}

/** Undefined where git runs the guard, where there are no locks, and where git's folder is out of view. */
export function idleGitHooks(host: Host, root: string): IdleGitHooks | undefined {
  const repository = host.repository(root);
  if (repository?.root !== root || !isFile(host, join(root, GUARD_LAUNCHER))) return undefined;
  if (!isFolder(host, join(repository.commonDir, "objects"))) return undefined;
  if (host.home === undefined && !isInside(root, hooksFolder(host, repository))) return undefined;
  const needed = neededGitHooks(host, root);
  const hooks = needed.filter((hook) => !gitHookState(host, repository, hook).active);
  if (hooks.length === 0) return undefined;
  const manager = gitHookPlacements(host, root).clone?.length ? undefined : hookManager(host, repository);
  return { hooks, command: manager ? activation(manager, needed) : "cerrojo sync" };
}

export function meetsGuard(agent: Agent, session: Session): boolean {
  const call = agent.callFor({ kind: "shell", command: "true" }, session.cwd);
  return !!call && agent.decide(session, call).hooks.some(({ command }) => guardCommand(command)?.moment === "tool");
}

/** The agents that meet the guard when they start in `session.cwd`, and not when they start in a folder below it. */
export const unguardedInSubfolder = (session: Session): Agent[] =>
  agents.filter(
    (agent) =>
      meetsGuard(agent, session) && !meetsGuard(agent, { ...session, cwd: join(session.cwd, "any subfolder") }),
  );

export const userSyncCommand = (open: readonly Agent[]): string =>
  `cerrojo sync --user --agent ${open.map(({ name }) => name).join(",")}`;
