import { UserError } from "../../host/user-error.ts";
import { namesToTry } from "../../syntax/formats/nearest.ts";
import type { Agent } from "./agent.ts";
import { agents } from "./list.ts";

export { agents };

/** The agent that we assume where a person names none. */
export const defaultAgent: Agent = agentNamed("claude");

export function agentNamed(name: string): Agent {
  const agent = agents.find((candidate) => candidate.name === name.toLowerCase());
  if (agent) return agent;
  const names = agents.map((known) => known.name);
  throw new UserError(`There is no agent "${name}". ${namesToTry(name, names)}`);
}

/** The agents of a list that a person typed, such as `claude, codex`. */
export const agentsNamed = (list: string): Agent[] => [
  ...new Set(list.split(",").map((name) => agentNamed(name.trim()))),
];
