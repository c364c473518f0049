import { basename, dirname } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { namesToTry } from "../../syntax/formats/nearest.ts";
import { DEFAULT_AGENT } from "../policy/known-agents.ts";
import type { Agent } from "./agent.ts";
import { agents } from "./list.ts";

export { agents };

/** The agent that we assume where a person names none. */
export const defaultAgent: Agent = agentNamed(DEFAULT_AGENT);

/** The files, from the root, in which a team keeps the instructions for all of its agents. */
export const TEAM_FILES: readonly string[] = ["AGENTS.md", ...agents.flatMap(({ teamFiles = [] }) => teamFiles)];
/** The team files that lie in no subfolder. */
export const TEAM_FILE_NAMES = TEAM_FILES.filter((file) => !file.includes("/"));

/** The names of the folders that hold an agent's rules, skills and subagents. */
export const EXTENSION_FOLDERS: readonly string[] = agents.flatMap(({ extensions }) => extensions?.folder ?? []);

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

/** The folder that the files in `folder` are about: the one above, if it is one of `EXTENSION_FOLDERS`. */
export const outsideExtensionFolder = (folder: string): string =>
  EXTENSION_FOLDERS.includes(basename(folder)) ? dirname(folder) : folder;
