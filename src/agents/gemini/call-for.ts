import { resolve } from "../../host/paths.ts";
import { quoteWord } from "../../shell/quote.ts";
import type { Agent } from "../agent.ts";

export const geminiCallFor: Agent["callFor"] = (action, cwd) => {
  switch (action.kind) {
    case "shell":
      return { tool: "run_shell_command", input: { command: action.command, dir_path: action.cwd } };
    case "read":
      return { tool: "read_file", input: { file_path: resolve(cwd, action.path) } };
    case "search":
      return {
        tool: "grep_search",
        input: { pattern: action.pattern ?? ".", dir_path: resolve(cwd, action.path), include_pattern: action.glob },
      };
    case "delete":
      return { tool: "run_shell_command", input: { command: `rm ${quoteWord(action.path)}` } };
    case "fetch":
      return { tool: "web_fetch", input: { prompt: `Summarise ${action.url}` } };
    case "tool":
      return { tool: action.name.replace(/^mcp__(.+?)__/, "mcp_$1_"), input: {} };
    case "write":
      return { tool: "write_file", input: { file_path: resolve(cwd, action.path), content: action.content ?? "" } };
  }
};
