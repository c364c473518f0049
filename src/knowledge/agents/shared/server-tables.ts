import { isRecord, valueAt } from "../../../syntax/formats/json.ts";
import { nearestName } from "../../../syntax/formats/nearest.ts";
import { fieldsOf } from "../../../syntax/formats/record.ts";
import type { ConfigFile, Misreading } from "./config-file.ts";

const TABLE_NAME = /^(?:mcp|(?:mcp[-_ ]?)?servers?)$/i;
const STARTS_A_SERVER = ["command", "url", "httpUrl"];

const isTableName = (name: string): boolean => TABLE_NAME.test(name) || !!nearestName(name, ["mcpServers"]);

const serversIn = (table: unknown): string[] =>
  Object.entries(fieldsOf(table))
    .filter(([, server]) => isRecord(server) && STARTS_A_SERVER.some((key) => key in server))
    .map(([name]) => name);

/** MCP servers that stand under another name than `own`, the one that this client reads, and not under that too. */
export function misnamedServers(title: string, own: string, { value }: Pick<ConfigFile, "value">): Misreading[] {
  const started = serversIn(value[own]);
  const [bare] = own in value ? [] : serversIn(value).filter((name) => typeof fieldsOf(value[name]).args === "object");
  if (bare !== undefined) {
    const message = `${title} never starts ${bare}, because it stands outside \`${own}\`.`;
    return [{ path: [bare], message, fix: `move the servers into \`${own}\`.`, cause: "servers" }];
  }
  return Object.entries(value).flatMap(([key, table]) => {
    if (key === own) return [];
    const innerKey = Object.keys(fieldsOf(table)).find(
      (name) =>
        isTableName(name) && (isTableName(key) || /mcp./i.test(name)) && serversIn(fieldsOf(table)[name]).length > 0,
    );
    if (innerKey === undefined && !isTableName(key)) return [];
    const path = innerKey === undefined ? [key] : [key, innerKey];
    const lost = serversIn(valueAt(value, path)).filter((name) => !started.includes(name));
    const message = `${title} does not know \`${path.join(".")}\`, so it never starts ${lost.join(", ")}.`;
    return lost.length > 0 ? { path, message, fix: `rename it to \`${own}\`.`, cause: "servers" } : [];
  });
}

/** Servers under `own` that say neither what to run nor where to connect. `outcome` starts with the client's name. */
export const serversWithNoStart = (own: string, outcome: string, { value }: ConfigFile): Misreading[] =>
  Object.entries(fieldsOf(value[own])).flatMap(([name, server]) => {
    if (!isRecord(server) || STARTS_A_SERVER.some((key) => typeof server[key] === "string")) return [];
    // An entry with no such key may only adjust a server that the user's own configuration defines.
    const key = Object.keys(server).find((one) => /^(?:command|cmd|server_?url|uri|endpoint)$/i.test(one));
    if (key === undefined) return [];
    return {
      path: [own, name, key],
      message: `${outcome}, because the server ${name} has no \`command\` or \`url\` that is a string.`,
      fix: `in place of this \`${key}\`, give the program as \`command\` with its \`args\`, or the address as \`url\`.`,
      cause: "no command",
    };
  });
