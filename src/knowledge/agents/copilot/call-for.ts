import { resolve } from "../../../host/paths.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import type { Agent } from "../agent.ts";
import type { ToolCall } from "../session.ts";

const run = (command: string): ToolCall => ({ tool: "bash", input: { command, description: "Run a command" } });

export const copilotCallFor: Agent["callFor"] = (action, cwd) => {
  switch (action.kind) {
    case "shell":
      return run(action.cwd ? `cd ${quoteWord(action.cwd)} && ${action.command}` : action.command);
    case "read":
      return { tool: "view", input: { path: resolve(cwd, action.path) } };
    case "search":
      return {
        tool: "grep",
        input: {
          pattern: action.pattern ?? ".",
          paths: [resolve(cwd, action.path)],
          glob: action.glob,
          output_mode: "content",
        },
      };
    case "delete":
      return run(`rm ${quoteWord(action.path)}`);
    case "fetch":
      return { tool: "web_fetch", input: { url: action.url } };
    case "tool":
      return { tool: action.name.replace(/^mcp__(.+?)__/, "$1-"), input: action.input ?? {} };
    case "write": {
      const [path, edit] = [resolve(cwd, action.path), action.edits?.[0]];
      return edit
        ? { tool: "edit", input: { path, old_str: edit.old, new_str: edit.new } }
        : { tool: "create", input: { path, file_text: action.content ?? "" } };
    }
  }
};
