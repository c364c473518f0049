import { messageOf } from "../../../host/user-error.ts";
import type { McpServer } from "../../../knowledge/agents/claude/runtime.ts";
import { UNTRUSTED } from "../../../knowledge/agents/claude/runtime.ts";
import type { Worker } from "../worker.ts";

/** Gives the agent the tools of these MCP servers for the length of `task`. One that fails to start is reported and left out. */
export async function withServers<T>(
  worker: Worker,
  servers: readonly McpServer[],
  task: () => Promise<T>,
): Promise<T> {
  // The run has already reported that an untrusted folder's servers are left out.
  const wanted = servers.filter(({ off }) => off !== UNTRUSTED.why);
  const started = await Promise.all(
    wanted.map(async (server) => {
      try {
        if (server.off) throw new Error(String(server.off));
        // The client is large, and most runs need none.
        return await (await import("./mcp.ts")).connect(worker, server);
      } catch (error) {
        worker.notice(`The MCP server ${server.name} is left out: ${messageOf(error)}`);
        return undefined;
      }
    }),
  );
  for (const tool of started.flatMap((one) => one?.tools ?? [])) worker.tools.set(tool.name, tool);
  try {
    return await task();
  } finally {
    await Promise.allSettled(started.map((one) => one?.close()));
  }
}
