import type { Database, Row } from "../../../host/database.ts";
import { join } from "../../../host/paths.ts";
import { fieldsOf, jsonIn } from "../../../syntax/formats/record.ts";
import { type Fields, textOf, toolCall } from "../shared/payload.ts";
import { contentText, recordsOf } from "../shared/transcripts.ts";
import type { StoredConversation, TranscriptEvent, TranscriptFormat } from "../transcript.ts";
import { xdgFolder } from "./config.ts";

const DECLINED = /user rejected|declined/i;
const REFUSED =
  /^(?:cerrojo|Permission denied: |The user has specified a rule)|cannot ask the user|unavailable tool|No tool named/;
/** Parts of version 1, and messages of version 2, that say nothing about calls. */
const PASSED_OVER =
  /^(?:step-\w+|reasoning|patch|snapshot|file|agent|subtask|retry|idle|synthetic|system|shell|skill|[\w-]+-(?:switched|selected))$/;

const isoTime = (ms: unknown): string | undefined =>
  typeof ms === "number" && ms > 0 && ms < 1e15 ? new Date(ms).toISOString() : undefined;

function fromCall(part: Fields, time: string | undefined): TranscriptEvent[] {
  const state = fieldsOf(part.state);
  const call = toolCall(part.tool ?? part.name, state.input);
  if (!call) return [];
  const id = String(part.callID ?? part.id);
  const error = textOf(state.error ?? "") ?? textOf(fieldsOf(state.error).message) ?? "";
  const failure = DECLINED.test(error) ? "declined" : REFUSED.test(error) ? "refused" : "failed";
  const outcome = state.status === "completed" ? "ran" : failure;
  const text = outcome === "ran" ? contentText(state.output ?? state.content) : error;
  const { subagent_type, agent, name, id: skill } = call.input;
  const used = /^(?:task|subagent|skill)$/.test(call.tool)
    ? textOf(subagent_type ?? agent ?? name ?? skill)
    : undefined;
  const result = { kind: "result", id, outcome, text, asked: outcome === "declined" || undefined } as const;
  return [
    { kind: "call", id, call, time },
    ...(state.status === "completed" || state.status === "error" ? [result] : []),
    ...(used ? [{ kind: "used", name: used } as const] : []),
  ];
}

function eventsOf(record: Fields): TranscriptEvent[] | undefined {
  const { type, role, text, content, synthetic, at, cwd } = record;
  const time = isoTime(at);
  if (type === "tool") return fromCall(record, time);
  if (type === "assistant")
    return recordsOf(content).flatMap((part) => (part.type === "tool" ? fromCall(part, time) : []));
  if (type === "compaction") return [{ kind: "compaction" }];
  if (type === "instructions") return [{ kind: "instructions", text: String(content), path: textOf(record.path) }];
  if (type !== "text" && type !== "user") return PASSED_OVER.test(String(type)) ? [] : undefined;
  if (synthetic || (type === "text" && role !== "user")) return [];
  return [
    { kind: "place", cwd: String(cwd), time },
    { kind: "prompt", text: textOf(text) ?? "" },
  ];
}

const dataOf = (row: Row | undefined, column = "data"): unknown => jsonIn(String(row?.(column)));

/** The rows of a table, by the value of one column. Only those with one of `keys` are kept. */
function grouped(database: Database, table: string, column: string, keys: ReadonlySet<unknown>): Map<unknown, Row[]> {
  const groups = new Map<unknown, Row[]>([...keys].map((key) => [key, []]));
  for (const row of keys.size > 0 ? database.rows(table) : []) groups.get(row(column))?.push(row);
  return groups;
}

/** Version 1 keeps `session`, `message` and `part`. Version 2 keeps `session_v2` and `session_message`. */
function* conversationsIn(database: Database, holds: (folder: string) => boolean): Generator<StoredConversation> {
  const sessions = [...database.rows("session"), ...database.rows("session_v2")];
  // Version 2 copies a conversation that it takes over, under the same id.
  const ours = new Map(sessions.filter((row) => holds(String(row("directory")))).map((row) => [row("id"), row]));
  const rowsOf = (table: string) => grouped(database, table, "session_id", new Set(ours.keys()));
  const [messages, parts, newer, states] = ["message", "part", "session_message", "instruction_state"].map(rowsOf);
  const blobOf = (id: unknown): unknown =>
    fieldsOf(dataOf(states?.get(id)?.[0], "initial_values"))["core/instructions"];
  const blobs = grouped(database, "instruction_blob", "hash", new Set([...ours.keys()].map(blobOf)));

  for (const [id, session] of ours) {
    const cwd = String(session("directory"));
    function* records(): Generator<unknown> {
      for (const file of recordsOf(dataOf(blobs.get(blobOf(id))?.[0], "value")))
        yield { ...file, type: "instructions" };
      const own = (newer?.get(id) ?? []).filter((row) => /^(?:user|assistant)$/.test(String(row("type")))).length > 0;
      const roles = new Map(
        (own ? [] : (messages?.get(id) ?? [])).map((row) => [row("id"), fieldsOf(dataOf(row)).role]),
      );
      for (const row of (own ? newer : parts)?.get(id) ?? []) {
        const data = dataOf(row);
        const more = { cwd, at: row("time_created"), role: roles.get(row("message_id")) };
        yield data && { type: row("type"), ...data, ...more };
      }
    }
    const subagent = session("parent_id") === undefined ? undefined : String(session("agent") ?? "subagent");
    yield { id: String(id), cwd, subagent, modified: Number(session("time_updated")), records };
  }
}

export const opencodeTranscripts: TranscriptFormat = {
  agent: "opencode",
  files(session) {
    const folder = xdgFolder(session, ".local/share", "XDG_DATA_HOME");
    if (folder === undefined) return [];
    const names = session.host.list(folder).filter(({ name }) => /^opencode(?:-[\w.-]+)?\.db$/.test(name));
    return names.map(({ name }) => ({ path: join(folder, name) }));
  },
  conversationsIn,
  reader: () => eventsOf,
};
