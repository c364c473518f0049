import { resolve } from "../../../host/paths.ts";
import type { Agent } from "../agent.ts";

export const cursorCallFor: Agent["callFor"] = (action, cwd) => {
  switch (action.kind) {
    case "shell":
      return { tool: "Shell", input: { command: action.command, cwd: action.cwd } };
    case "read":
      return { tool: "Read", input: { file_path: resolve(cwd, action.path) } };
    case "search":
      return {
        tool: "Grep",
        input: { pattern: action.pattern ?? ".", file_path: resolve(cwd, action.path), glob: action.glob },
      };
    case "delete":
      return { tool: "Delete", input: { file_path: resolve(cwd, action.path) } };
    case "fetch":
      return { tool: "WebFetch", input: { url: action.url } };
    case "tool":
      return { tool: action.name.replace(/^mcp__.+?__/, "MCP:"), input: action.input ?? {} };
    case "write": {
      const edit = action.edits?.[0];
      const change = edit ? { old_string: edit.old, new_string: edit.new } : { content: action.content ?? "" };
      return { tool: "Write", input: { file_path: resolve(cwd, action.path), ...change } };
    }
  }
};
