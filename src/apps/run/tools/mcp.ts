import process from "node:process";
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { ifPossible } from "../../../host/if-possible.ts";
import { messageOf } from "../../../host/user-error.ts";
import { VERSION } from "../../../host/version.ts";
import type { McpServer } from "../../../knowledge/agents/claude/runtime.ts";
import { settingsEnvironment } from "../../../knowledge/agents/claude/runtime.ts";
import { isRecord, stringsOf } from "../../../syntax/formats/json.ts";
import { cleanUpByExit } from "../../subprocess/at-exit.ts";
import type { Worker } from "../worker.ts";
import type { Tool } from "./tool.ts";

const [START_MS, CALL_MS] = [30_000, 600_000];
const KEPT_ERROR_CHARACTERS = 2000;

function transportOf({ session, run }: Worker, { config }: McpServer): Parameters<Client["connect"]>[0] {
  const env = run.keys.withoutKeys({
    ...run.keys.env,
    ...settingsEnvironment(session),
    CLAUDE_PROJECT_DIR: run.session.cwd,
  });
  const filled = (text: unknown): string =>
    String(text).replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback?: string) => {
      const value = env[name] ?? fallback;
      if (value === undefined) throw new Error(`it needs ${name}, which is not set or is a model's key.`);
      return value;
    });
  const table = (value: unknown): Record<string, string> =>
    Object.fromEntries(Object.entries(isRecord(value) ? value : {}).map(([name, text]) => [name, filled(text)]));
  if ((config.type === "http" || config.type === "sse") && typeof config.url === "string") {
    const Transport = config.type === "http" ? StreamableHTTPClientTransport : SSEClientTransport;
    return new Transport(new URL(filled(config.url)), { requestInit: { headers: table(config.headers) } });
  }
  if (typeof config.command !== "string")
    throw new Error("it needs a `command`, or a `url` with the `type` http or sse.");
  return new StdioClientTransport({
    ...{ command: filled(config.command), args: stringsOf(config.args).map(filled) },
    ...{ env: { ...env, ...table(config.env) }, cwd: session.cwd, stderr: "pipe" },
  });
}

export async function connect(worker: Worker, server: McpServer): Promise<{ tools: Tool[]; close(): Promise<void> }> {
  const client = new Client({ name: "cerrojo", version: VERSION });
  const starting = { timeout: START_MS, signal: worker.signal };
  const transport = transportOf(worker, server);
  const child = transport instanceof StdioClientTransport ? transport : undefined;
  let errors = "";
  child?.stderr?.on("data", (chunk) => {
    errors = (errors + chunk).slice(-KEPT_ERROR_CHARACTERS);
  });
  // For an abrupt exit, such as on a second Ctrl-C. A server that was closed has no process id any more.
  const kill = cleanUpByExit(() => ifPossible(() => child?.pid && process.kill(child.pid, "SIGKILL")));
  const close = (): Promise<void> => client.close().finally(kill);
  try {
    await client.connect(transport, starting);
    const listed = client.getServerCapabilities()?.tools ? (await client.listTools(undefined, starting)).tools : [];
    const tools = listed.map(
      ({ name, description = "", inputSchema, annotations }): Tool => ({
        name: `mcp__${server.name}__${name}`.replace(/[^\w-]/g, "_"),
        description,
        parameters: inputSchema,
        mayWriteElsewhere: annotations?.readOnlyHint !== true,
        checked: (input) => input,
        async run(input, { worker: { signal } }) {
          const result = await client.callTool({ name, arguments: input }, { timeout: CALL_MS, signal });
          const parts = result.content.map((part) => {
            if (part.type === "resource" && "text" in part.resource) return part.resource.text;
            return part.type === "text" ? part.text : `[Content of type ${part.type} is left out.]`;
          });
          const text = parts.join("\n") || JSON.stringify(result.structuredContent ?? {});
          if (result.isError) throw new Error(text);
          return text;
        },
      }),
    );
    return { tools, close };
  } catch (error) {
    await close();
    const lines = errors.trim().split("\n");
    const said = lines.find((line) => /^\W*\w*error\b/i.test(line)) ?? lines.at(-1);
    throw new Error(messageOf(error) + (said ? `. It printed: ${said}` : ""));
  }
}
