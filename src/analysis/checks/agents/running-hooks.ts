import type { Agent } from "../../../knowledge/agents/agent.ts";
import { type FileHandler, handlersOf, whyDropped } from "../../../knowledge/agents/shared/handlers.ts";
import type { Project } from "../project.ts";

/** The hooks in the project's own files for `agent`, without those that the client drops. */
export const runningHooks = (project: Project, agent: Agent): FileHandler[] =>
  (agent.configFiles?.(project.session) ?? [])
    .filter(({ scope }) => scope === "project")
    .flatMap((file) => file.format.hooks?.events.flatMap((event) => handlersOf(file, event)) ?? [])
    .filter((handler) => !whyDropped(handler));
