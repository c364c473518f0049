import { agents } from "../../knowledge/agents/all.ts";
import { installedClient } from "../../knowledge/agents/installed.ts";
import { lastCalled } from "../../knowledge/policy/local-state.ts";
import type { Project } from "./project.ts";

export interface AgentOnMachine {
  readonly agent: string;
  readonly installed: boolean;
  readonly version?: string;
  /** The version whose behaviour cerrojo knows. */
  readonly recordedWith?: string;
  /** Absent where the client keeps no record that we can read. */
  readonly trusted?: boolean;
  /** When it last called the guard in this clone, in ISO 8601. */
  readonly guardLastCalled?: string;
}

/** The agents that are installed here, or that the project is set up for. */
export function machineFacts(project: Project): AgentOnMachine[] {
  return agents.flatMap((agent) => {
    const client = installedClient(project.host, agent);
    const called = lastCalled(project.host, project.root, agent.name);
    if (!client && called === undefined && !project.agentsInUse().includes(agent)) return [];
    return {
      agent: agent.title,
      installed: client !== undefined,
      version: client?.version,
      recordedWith: agent.recordedWith,
      trusted: agent.wasTrusted?.(project.session),
      guardLastCalled: called === undefined ? undefined : new Date(called).toJSON(),
    };
  });
}
