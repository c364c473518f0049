import { patchFor } from "../../../effects/envelope.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import type { Agent } from "../agent.ts";
import type { ToolCall } from "../session.ts";

const run = (cmd: string, workdir?: string): ToolCall => ({
  tool: "exec_command",
  input: { cmd, ...(workdir && { workdir }) },
});

/** Codex reads, searches and fetches through its shell. */
export const codexCallFor: Agent["callFor"] = (action) => {
  switch (action.kind) {
    case "shell":
      return run(action.command, action.cwd);
    case "read":
      return run(`cat ${quoteWord(action.path)}`);
    case "search": {
      const words = [...(action.glob ? ["-g", action.glob] : []), "-e", action.pattern ?? ".", action.path];
      return run(`rg ${words.map(quoteWord).join(" ")}`);
    }
    case "fetch":
      return run(`curl ${quoteWord(action.url)}`);
    case "tool":
      return { tool: action.name, input: action.input ?? {} };
    default:
      return { tool: "apply_patch", input: { input: patchFor(action) } };
  }
};
