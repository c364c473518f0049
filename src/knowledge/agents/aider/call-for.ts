import { resolve } from "../../../host/paths.ts";
import type { Agent } from "../agent.ts";

/** Aider has no tools: these name the things that a reply can propose. */
export const aiderCallFor: Agent["callFor"] = (action, cwd) => {
  switch (action.kind) {
    case "shell":
      return { tool: "run", input: { command: action.command } };
    case "read":
      return { tool: "add", input: { path: resolve(cwd, action.path) } };
    case "write":
      return { tool: "edit", input: { path: resolve(cwd, action.path) } };
    default:
      return undefined;
  }
};
