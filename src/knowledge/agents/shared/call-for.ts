import type { Action, Replacement } from "../../../effects/action.ts";
import { resolve } from "../../../host/paths.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import type { Agent } from "../agent.ts";
import type { Fields } from "./payload.ts";

type Call = readonly [tool: string, input: Fields];

/** How one client is asked for each kind of action. Paths are absolute. */
interface ClientTools {
  shell(command: string, folder?: string): Call;
  read(path: string): Call;
  search(path: string, pattern: string, glob?: string): Call;
  write(path: string, content: string): Call;
  edit(path: string, edit: Replacement): Call;
  /** Absent for a client that deletes through its shell. */
  delete?(path: string): Call;
  fetch(url: string): Call;
  /** What it has in place of `mcp__SERVER__` in a tool's name. `$1` stands for the server. */
  readonly mcpPrefix: string;
}

function callWith(tools: ClientTools, action: Action, cwd: string): Call {
  switch (action.kind) {
    case "shell":
      return tools.shell(action.command, action.cwd);
    case "read":
      return tools.read(resolve(cwd, action.path));
    case "search":
      return tools.search(resolve(cwd, action.path), action.pattern ?? ".", action.glob);
    case "delete":
      return tools.delete?.(resolve(cwd, action.path)) ?? tools.shell(`rm ${quoteWord(action.path)}`);
    case "fetch":
      return tools.fetch(action.url);
    case "tool":
      return [action.name.replace(/^mcp__(.+?)__/, tools.mcpPrefix), action.input ?? {}];
    case "write": {
      const [path, edit] = [resolve(cwd, action.path), action.edits?.[0]];
      return edit ? tools.edit(path, edit) : tools.write(path, action.content ?? "");
    }
  }
}

/** An agent's `callFor`. */
export const callsWith =
  (tools: ClientTools): Agent["callFor"] =>
  (action, cwd) => {
    const [tool, input] = callWith(tools, action, cwd);
    return { tool, input };
  };
