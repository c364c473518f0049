import type { Agent } from "../agents/agent.ts";
import { agents } from "../agents/all.ts";
import type { AgentContext } from "../agents/context.ts";
import type { Session } from "../agents/session.ts";
import { confinedHost } from "../host/confined.ts";
import type { Host, Repository } from "../host/host.ts";
import { lazy, memoize } from "../host/lazy.ts";
import { basename, relative, shortPath } from "../host/paths.ts";
import { walk } from "../host/walk.ts";

/** What the checks ask. Facts that several of them share are functions of it, under `memoize`. */
export interface Project {
  readonly host: Host;
  /** The top of the repository, or the checked folder outside one. */
  readonly root: string;
  readonly repository: Repository | undefined;
  /** HOME and the managed folder are in view. */
  readonly machine: boolean;
  /** An agent started in `root`. */
  readonly session: Session;
  /** Files that git does not ignore, relative to `root`. */
  files(): readonly string[];
  agentsInUse(): readonly Agent[];
  /** What an agent started in `root` loads. */
  context(agent: Agent): AgentContext;
  /** A path as a message shows it. */
  show(path: string): string;
}

export interface ProjectOptions {
  readonly machine?: boolean;
  readonly managedDir?: string;
}

const NEVER_THE_PROJECTS = new Set([".git", "node_modules", ".venv"]);

/** `folder` is a real path. */
export function openProject(
  world: Host,
  folder: string,
  { machine = false, managedDir }: ProjectOptions = {},
): Project {
  const repository = world.repository(folder);
  const root = repository?.root ?? folder;
  const host = machine ? world : confinedHost(world, root);
  const session: Session = { host, cwd: root, managedDir };
  const enter = (path: string): boolean => !NEVER_THE_PROJECTS.has(basename(path));
  return {
    host,
    root,
    repository,
    machine,
    session,
    files: lazy(() => repository?.files() ?? Array.from(walk(host, root, { enter }), (file) => relative(root, file))),
    agentsInUse: lazy(() => agents.filter((agent) => agent.isUsedIn(host, root))),
    context: memoize((agent: Agent) => agent.context(session)),
    show: (path) => shortPath(path, root, host.home),
  };
}
