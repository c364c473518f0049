// What each agent loads at the start of a session, by the repository's files alone, so that every clone gets the same locks.

import { confinedHost } from "../../../host/confined.ts";
import type { Host, Repository } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { relative } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { AgentContext, ContextFile } from "../../../knowledge/agents/context.ts";

/** Without the list of the repository's files, which is slow to make, and serves only to name what an agent skips. */
function startView(host: Host, root: string): Host {
  const confined = confinedHost(host, root);
  const unlisted = memoize((repository: Repository): Repository => ({ ...repository, files: () => [] }));
  return {
    ...confined,
    repository(path) {
      const repository = confined.repository(path);
      return repository && unlisted(repository);
    },
  };
}

const contexts = memoize((host: Host) =>
  memoize((root: string) => {
    const session = { host: startView(host, root), cwd: root };
    return memoize((agent: Agent) => agent.context(session));
  }),
);

export const contextAtRoot = (host: Host, root: string, agent: Agent): AgentContext => contexts(host)(root)(agent);

export const loadedAtStart = (host: Host, root: string, agent: Agent): readonly ContextFile[] =>
  contextAtRoot(host, root, agent).start;

/** From the root, and with links followed. */
export const namesLoaded = (host: Host, root: string, agent: Agent): string[] =>
  loadedAtStart(host, root, agent).map(({ path }) => relative(root, host.realPath(path) ?? path));
