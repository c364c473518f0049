import { memoize } from "../../host/lazy.ts";
import { relative } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { agents } from "../../knowledge/agents/all.ts";
import type { Check, Claim } from "./check.ts";
import { agentChecks } from "./of-agents.ts";
import type { Project } from "./project.ts";

const OWNERS = new Map(agentChecks.flatMap(({ agent, checks }) => checks.map(({ code }) => [code, agent])));

/** A file that is named after an agent concerns that agent, and any other in use that loads it. The rest concern all. */
const readersIn = memoize((project: Project) => {
  const loadedBy = memoize((agent: Agent) => {
    const { start, listed } = project.context(agent);
    return new Set([...start, ...listed].map(({ path }) => project.host.realPath(path)));
  });
  return memoize((file: string): readonly Agent[] => {
    const owners = agents.filter(({ ownPaths }) => ownPaths.test(relative(project.root, file)));
    if (owners.length === 0) return agents;
    return [
      ...owners,
      ...project.agentsInUse().filter((agent) => !owners.includes(agent) && loadedBy(agent).has(file)),
    ];
  });
});

/** The agents that a claim concerns at one of its files. */
export function agentsConcerned(project: Project, check: Check, claim: Claim, file: string): readonly Agent[] {
  const owner = OWNERS.get(check.code);
  return claim.agents ?? (owner ? [owner] : readersIn(project)(file));
}
