import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Command } from "commander";
import { DEFAULT_AGENT } from "../../../knowledge/policy/known-agents.ts";
import { reasonsServer } from "../../mcp/server.ts";
import { openWorkspace } from "../../mcp/workspace.ts";
import { type SessionOptions, sessionFrom } from "../session-options.ts";
import { warnIfTyped } from "../stdio-server.ts";

export function configure(command: Command): void {
  command
    .option("--agent <name>", "the agent whose permissions are asked about", DEFAULT_AGENT)
    .option("--cwd <folder>", "the project (default: the current folder)")
    .option("--managed-dir <folder>", "where the organisation's files are")
    .action((options: SessionOptions) => {
      const workspace = openWorkspace(sessionFrom(options), options.agent);
      // The index is built before the first search, and a wrong agent is reported at once.
      workspace().sources.library.search("");
      warnIfTyped("an assistant", "`cerrojo sync --mcp` registers it with your agents.");
      serveStdio(() => reasonsServer(workspace));
    });
}
