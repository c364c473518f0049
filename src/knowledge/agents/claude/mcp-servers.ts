import { readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { isRecord, parseJson, valueAt } from "../../../syntax/formats/json.ts";
import { fieldsOf } from "../../../syntax/formats/record.ts";
import type { Session } from "../session.ts";
import { folderKey } from "../shared/folder-names.ts";
import type { Message } from "../shared/message.ts";
import { says } from "./messages.ts";
import { clientState, isTrusted } from "./settings/client-state.ts";
import { setting, settingItems, settingValues } from "./settings/files.ts";
import { managedFolder } from "./settings/folders.ts";
import type { Subagent } from "./subagents.ts";

export interface McpServer {
  readonly name: string;
  /** As written, with `${VARIABLES}` not yet filled in. */
  readonly config: Readonly<Record<string, unknown>>;
  /** Why it does not start. */
  readonly off?: Message;
}

function refusal(session: Session, name: string, isFromRepository: boolean): Message | undefined {
  const isListed = (key: string): boolean =>
    settingValues(session, [key]).some(({ value }) =>
      [value].flat().some((one) => valueAt(one, ["serverName"]) === name),
    );
  if (isListed("deniedMcpServers")) return says.listedIn("deniedMcpServers");
  if (setting(session, ["allowedMcpServers"]) && !isListed("allowedMcpServers")) return says.serverNotAllowed;
  if (!isFromRepository) return undefined;
  if (settingItems(session, ["disabledMcpjsonServers"]).some(({ value }) => value === name))
    return says.listedIn("disabledMcpjsonServers");
  return isTrusted(session) ? undefined : says.untrusted;
}

const serversIn = (session: Session, table: unknown, isFromRepository: boolean): McpServer[] =>
  Object.entries(fieldsOf(table)).flatMap(([name, config]) =>
    isRecord(config) ? { name, config, off: refusal(session, name, isFromRepository) } : [],
  );

function serversOfFile(session: Session, path: string, isFromRepository: boolean): McpServer[] | undefined {
  const text = readText(session.host, path);
  if (!text?.trim()) return undefined;
  const { value, error } = parseJson(text);
  if (error) return [{ name: `list ${path}`, config: {}, off: says.syntaxError(error.line, error.cause) }];
  return serversIn(session, valueAt(value, ["mcpServers"]), isFromRepository);
}

/** From the documentation: a managed list stands alone. Otherwise local beats project, and project beats user. */
export function sessionServers(session: Session): McpServer[] {
  const state = clientState(session);
  const found = serversOfFile(session, join(managedFolder(session), "managed-mcp.json"), false) ?? [
    ...serversIn(session, state.mcpServers, false),
    ...(serversOfFile(session, join(session.cwd, ".mcp.json"), true) ?? []),
    ...serversIn(session, valueAt(state, ["projects", folderKey(session.cwd, state.projects), "mcpServers"]), false),
  ];
  return [...new Map(found.map((server) => [server.name, server])).values()];
}

/** Those that a subagent defines for itself. A bare name stands for one of the session's, which it has already. */
export function subagentServers(session: Session, { fields, scope }: Subagent): McpServer[] {
  const isManaged = session.host.stat(join(managedFolder(session), "managed-mcp.json")) !== undefined;
  return isManaged ? [] : [fields.mcpServers].flat().flatMap((table) => serversIn(session, table, scope === "project"));
}
