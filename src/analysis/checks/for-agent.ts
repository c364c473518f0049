import { lazy } from "../../host/lazy.ts";
import { relative } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { agents } from "../../knowledge/agents/all.ts";
import type { Claim } from "./check.ts";
import type { Project } from "./project.ts";

/** In our own words, not in a path or in text that the message quotes: `src/Cursor.tsx` names no agent. */
function isNamedIn(message: string, { title }: Agent): boolean {
  const name = new RegExp(`(?<![\\w/.-])${title.replace(/^GitHub | CLI$/g, "")}(?![\\w/-]|\\.\\w)`);
  return name.test(message.replace(/`[^`]*`/g, ""));
}

/** Whether a claim, at one of its files, matters to `agent`: by the agent that it names, or else by whose file that is. */
export function concernsAgent(project: Project, agent: Agent): (claim: Claim, file: string) => boolean {
  const others = agents.filter((other) => other !== agent);
  const loaded = lazy(() => {
    const { start, listed } = project.context(agent);
    return new Set([...start, ...listed].map(({ path }) => project.host.realPath(path)));
  });
  return ({ message }, file) => {
    if (isNamedIn(message, agent)) return true;
    if (others.some((other) => isNamedIn(message, other))) return false;
    const name = relative(project.root, file);
    return !others.some((other) => other.ownPaths.test(name)) || loaded().has(file);
  };
}
