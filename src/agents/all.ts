import { nearestName } from "../formats/nearest.ts";
import { UserError } from "../host/user-error.ts";
import type { Agent } from "./agent.ts";
import { claude } from "./claude/index.ts";
import { claudeProtocol } from "./claude/protocol.ts";
import type { GuardProtocol } from "./protocol.ts";

export const agents: readonly Agent[] = [claude];

/** Listed apart, so that the guard's bundle holds nothing else of an agent. */
export const protocols: readonly GuardProtocol[] = [claudeProtocol];

export function agentNamed(name: string): Agent {
  const agent = agents.find((candidate) => candidate.name === name.toLowerCase());
  if (agent) return agent;
  const names = agents.map((known) => known.name);
  const nearest = nearestName(name, names);
  throw new UserError(
    `There is no agent "${name}". ${nearest ? `Did you mean ${nearest}?` : `Choose from ${names.join(", ")}.`}`,
  );
}
