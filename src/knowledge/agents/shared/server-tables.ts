import { isRecord } from "../../../syntax/formats/json.ts";
import type { ConfigFile, Misreading } from "./config-file.ts";

const TABLE_NAME = /^(?:mcp|(?:mcp[-_ ]?)?servers?)$/i;
const STARTS_A_SERVER = ["command", "url", "httpUrl"];

const serversIn = (table: unknown): string[] =>
  Object.entries(isRecord(table) ? table : {})
    .filter(([, server]) => isRecord(server) && STARTS_A_SERVER.some((key) => key in server))
    .map(([name]) => name);

/** MCP servers that stand under another name than `own`, the one that this client reads, and not under that too. */
export function misnamedServers(title: string, own: string, { value }: Pick<ConfigFile, "value">): Misreading[] {
  const started = serversIn(value[own]);
  return Object.entries(value).flatMap(([key, table]) => {
    if (key === own || !TABLE_NAME.test(key)) return [];
    const inner = serversIn(Object(table).servers);
    const lost = (inner.length > 0 ? inner : serversIn(table)).filter((name) => !started.includes(name));
    const path = inner.length > 0 ? [key, "servers"] : [key];
    const message = `${title} does not know \`${path.join(".")}\`, so it never starts ${lost.join(", ")}.`;
    return lost.length > 0 ? { path, message, fix: `rename it to \`${own}\`.`, cause: "servers" } : [];
  });
}
