import { confinedHost } from "../../host/confined.ts";
import type { Host, Repository } from "../../host/host.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import { basename, join, relative, shortPath } from "../../host/paths.ts";
import { subfolderHost } from "../../host/subfolder.ts";
import { walk } from "../../host/walk.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { agents } from "../../knowledge/agents/all.ts";
import type { AgentContext } from "../../knowledge/agents/context.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { POLICY_FILE } from "../../knowledge/policy/policy.ts";

/** The repository as checks see it. Facts that several checks share are `memoize`d functions of it. */
export interface Project {
  readonly host: Host;
  /** The top of the repository; or the checked folder, when it is in none or has settings of its own. */
  readonly root: string;
  /** The checked folder: `root`, or one below it. */
  readonly folder: string;
  readonly repository: Repository | undefined;
  /** HOME and the managed folder are in view. */
  readonly machine: boolean;
  /** Nobody commits from a CI checkout, so what such a clone lacks is no finding. */
  readonly inCi: boolean;
  /** The one agent that was asked about. */
  readonly onlyAgent?: Agent;
  /** An agent started in `root`. */
  readonly session: Session;
  /** Files that git does not ignore, relative to `root`. */
  files(): readonly string[];
  /** The files whose text has been asked for so far. */
  filesRead(): ReadonlySet<string>;
  agentsInUse(): readonly Agent[];
  /** What an agent started in `root` loads. */
  context(agent: Agent): AgentContext;
  /** A path as a message shows it. */
  show(path: string): string;
}

export interface ProjectOptions {
  readonly machine?: boolean;
  readonly managedDir?: string;
  readonly agent?: Agent;
}

const NEVER_THE_PROJECTS = new Set([".git", "node_modules", ".venv"]);
/** These files apply only to an agent that starts in their folder, so such a folder is checked as its own project. */
const MARKS_OF_A_PROJECT = [...agents.flatMap(({ startFolderSettings }) => startFolderSettings ?? []), POLICY_FILE];

function notingReads(host: Host, filesRead: Set<string>): Host {
  const read: Host["read"] = (path) => {
    const content = host.read(path);
    if ("text" in content && !path.includes("/.git/")) filesRead.add(path);
    return content;
  };
  return { ...host, read };
}

/** `folder` is a real path. */
export function openProject(
  world: Host,
  folder: string,
  { machine = false, managedDir, agent }: ProjectOptions = {},
): Project {
  const standsAlone = MARKS_OF_A_PROJECT.some((mark) => world.stat(join(folder, mark)));
  const view = standsAlone ? subfolderHost(world, folder) : world;
  const repository = view.repository(folder);
  const root = repository?.root ?? folder;
  const filesRead = new Set<string>();
  const host = notingReads(machine ? world : confinedHost(view, root), filesRead);
  const session: Session = { host, cwd: root, managedDir };
  const enter = (path: string): boolean => !NEVER_THE_PROJECTS.has(basename(path));
  return {
    host,
    root,
    folder,
    repository,
    machine,
    inCi: Boolean(world.env.CI || world.env.TF_BUILD || world.env.JENKINS_URL),
    session,
    files: lazy(() => repository?.files() ?? Array.from(walk(host, root, { enter }), (file) => relative(root, file))),
    filesRead: () => filesRead,
    onlyAgent: agent,
    agentsInUse: lazy(() => (agent ? [agent] : agents.filter((each) => each.isUsedIn(host, root)))),
    context: memoize((each: Agent) => each.context(session)),
    show: (path) => shortPath(path, root, host.home),
  };
}
