import { resolve } from "../../../host/paths.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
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
      return { tool: action.name.replace(/^mcp__(.+?)__/, "mcp_$1_"), input: action.input ?? {} };
    case "write": {
      const [file_path, edit] = [resolve(cwd, action.path), action.edits?.[0]];
      if (!edit) return { tool: "write_file", input: { file_path, content: action.content ?? "" } };
      const change = { old_string: edit.old, new_string: edit.new, allow_multiple: edit.all };
      return { tool: "replace", input: { file_path, instruction: "Change the text.", ...change } };
    }
  }
};
