import { type Host, readText } from "../../host/host.ts";
import { appendFileSync } from "../../host/machine/fs.ts";
import { dirname, join } from "../../host/paths.ts";
import { stateFolder } from "../../knowledge/policy/local-state.ts";
import { jsonIn } from "../../syntax/formats/record.ts";
import { makePrivateFolder, removeOlderThan } from "./private-files.ts";

const KEPT_MS = 14 * 24 * 3_600_000;

/** Tells texts apart by 64 bits. It is no cryptographic hash: loading `node:crypto` would slow every call by a tenth. */
export function digest(text: string): string {
  let high = text.length;
  let low = 1;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    high = Math.imul(high ^ (high >>> 15) ^ unit, 0x9e3779b1);
    low = Math.imul(low ^ (low >>> 13) ^ unit, 0x85ebca6b) + high;
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

/** The folder for what the guard remembers of one conversation. */
export const folderOfConversation = (host: Host, root: string, id: string): string =>
  join(stateFolder(host, root), "conversations", digest(id));

/** The same for a hook's payload. Undefined when it names no conversation. */
export function conversationFolder(
  host: Host,
  root: string,
  payload: Readonly<Record<string, unknown>>,
): string | undefined {
  const id = payload.conversation_id ?? payload.session_id ?? payload.sessionId;
  return typeof id === "string" && id !== "" ? folderOfConversation(host, root, id) : undefined;
}

/** Makes a conversation's folder. A new conversation clears out the old ones. */
export function openConversation(host: Host, folder: string): void {
  if (host.stat(folder)) return;
  removeOlderThan(host, dirname(folder), KEPT_MS);
  makePrivateFolder(folder);
}

/** Adds a line to one of a conversation's files. */
export function addRecord(host: Host, folder: string, name: string, record: object): void {
  openConversation(host, folder);
  appendFileSync(join(folder, name), `${JSON.stringify({ version: 1, ...record })}\n`, {
    encoding: "utf8",
    mode: 0o600,
  });
}

/** Oldest first. Lines that are cut short, or of another version, are left out. */
export const readRecords = <Record>(host: Host, folder: string, name: string): Record[] =>
  (readText(host, join(folder, name)) ?? "")
    .split("\n")
    .map((line) => Object(jsonIn(line)))
    .filter(({ version }) => version === 1);
