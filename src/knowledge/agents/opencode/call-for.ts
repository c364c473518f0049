import { resolve } from "../../../host/paths.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import type { Agent } from "../agent.ts";
import type { ToolCall } from "../session.ts";

/** In the words of version 1. */
export const opencodeCallFor: Agent["callFor"] = (action, cwd) => {
  switch (action.kind) {
    case "shell":
      return { tool: "bash", input: { command: action.command, workdir: action.cwd } };
    case "read":
      return { tool: "read", input: { filePath: resolve(cwd, action.path) } };
    case "search":
      return {
        tool: "grep",
        input: { pattern: action.pattern ?? ".", path: resolve(cwd, action.path), include: action.glob },
      };
    case "delete":
      return { tool: "bash", input: { command: `rm ${quoteWord(action.path)}` } };
    case "fetch":
      return { tool: "webfetch", input: { url: action.url, format: "text" } };
    case "tool":
      return { tool: action.name.replace(/^mcp__(.+?)__/, "$1_"), input: action.input ?? {} };
    case "write": {
      const [filePath, edit] = [resolve(cwd, action.path), action.edits?.[0]];
      if (!edit) return { tool: "write", input: { filePath, content: action.content ?? "" } };
      return { tool: "edit", input: { filePath, oldString: edit.old, newString: edit.new, replaceAll: edit.all } };
    }
  }
};

const RENAMED = new Map([
  ["bash", "shell"],
  ["task", "subagent"],
  ["apply_patch", "patch"],
]);

/** What version 2 calls a tool of version 1. */
export const renamedInTwo = (name: string): string => RENAMED.get(name) ?? name;

export const inVersionTwo = ({ tool, input: { filePath, ...rest } }: ToolCall): ToolCall => ({
  tool: renamedInTwo(tool),
  input: filePath === undefined ? rest : { ...rest, path: filePath },
});
