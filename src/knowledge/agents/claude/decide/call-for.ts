import type { Action } from "../../../../effects/action.ts";
import { resolve } from "../../../../host/paths.ts";
import { quoteWord } from "../../../../syntax/shell/quote.ts";
import type { ToolCall } from "../../session.ts";

const bash = (command: string): ToolCall => ({ tool: "Bash", input: { command } });

export function claudeCallFor(action: Action, cwd: string): ToolCall {
  switch (action.kind) {
    case "shell":
      if (action.dialect === "powershell") return { tool: "PowerShell", input: { command: action.command } };
      return bash(
        action.cwd && action.cwd !== cwd ? `cd ${quoteWord(action.cwd)} && ${action.command}` : action.command,
      );
    case "read":
      return { tool: "Read", input: { file_path: resolve(cwd, action.path) } };
    case "write": {
      const [file_path, edit] = [resolve(cwd, action.path), action.edits?.[0]];
      if (!edit) return { tool: "Write", input: { file_path, content: action.content ?? "" } };
      return { tool: "Edit", input: { file_path, old_string: edit.old, new_string: edit.new, replace_all: edit.all } };
    }
    // A session that has Bash has no Grep tool.
    case "search":
      return bash(`grep -r ${action.glob ? `--include ${quoteWord(action.glob)} ` : ""}. ${quoteWord(action.path)}`);
    case "delete":
      return bash(`rm -r ${quoteWord(action.path)}`);
    case "fetch":
      return { tool: "WebFetch", input: { url: action.url, prompt: "Summarise it." } };
    case "tool":
      return { tool: action.name, input: action.input ?? {} };
  }
}
