import { readText } from "../../../host/host.ts";
import { isInside, join } from "../../../host/paths.ts";
import { toWindows } from "../../../host/windows-paths.ts";
import { fieldsOf, jsonIn } from "../../../syntax/formats/record.ts";
import { sha256Of } from "../../../syntax/formats/sha256.ts";
import type { ToolCall } from "../session.ts";
import { folderInHome } from "../shared/config-file.ts";
import { recordedFolder } from "../shared/folder-names.ts";
import { type Fields, textOf, toolCall } from "../shared/payload.ts";
import { contentText, filesBelow, recordsOf } from "../shared/transcripts.ts";
import type { CallOutcome, RecordReader, TranscriptEvent, TranscriptFormat } from "../transcript.ts";

const REFUSED =
  /denied by policy|execution blocked|stopped by hook|not in workspace|is ignored by|requires user confirmation/i;

function outcomeOf(status: unknown, error: string): CallOutcome {
  if (status === "success") return "ran";
  if (status === "cancelled") return error.startsWith("Command was cancelled") ? "ran" : "declined";
  return REFUSED.test(error) ? "refused" : "failed";
}

/** By tool: the fields that earlier versions had under other names. */
const RENAMED: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  read_file: { absolute_path: "file_path" },
  read_many_files: { paths: "include" },
  run_shell_command: { directory: "dir_path" },
  grep_search: { path: "dir_path", include: "include_pattern" },
};

function callIn({ name, args }: Fields): ToolCall | undefined {
  const call = toolCall(name === "search_file_content" ? "grep_search" : name, args);
  if (!call) return undefined;
  const fields = Object.entries(call.input).map(([field, value]) => [RENAMED[call.tool]?.[field] ?? field, value]);
  return { tool: call.tool, input: Object.fromEntries(fields) };
}

function fromCall(made: Fields, time: string | undefined): TranscriptEvent[] {
  const call = callIn(made);
  if (!call) return [];
  const id = String(made.id);
  const response = fieldsOf(fieldsOf(recordsOf(made.result)[0]?.functionResponse).response);
  const text = textOf(response.output ?? response.error) ?? "";
  const outcome = outcomeOf(made.status, text);
  const shown = fieldsOf(made.resultDisplay);
  const before = shown.isNewFile === true ? null : textOf(shown.originalContent);
  const name = textOf(call.tool === "activate_skill" ? call.input.name : call.input.agent_name);
  return [
    { kind: "call", id, call, time },
    { kind: "result", id, outcome, text, before, asked: outcome === "declined" || undefined },
    ...(name ? [{ kind: "used", name } as const] : []),
  ];
}

/**
 * The client writes a message again each time that it grows, so each call is taken once, when it has ended.
 * `$rewindTo` and `$patch` take back or shorten what the model remembers. The calls have still happened.
 */
function reader(): RecordReader {
  const seen = new Set<string>();
  const isNew = (id: unknown): boolean => !seen.has(String(id)) && seen.add(String(id)).size > 0;

  function fromMessage({ id, type, content, timestamp, toolCalls }: Fields): TranscriptEvent[] | undefined {
    if (type === "gemini")
      return recordsOf(toolCalls)
        .filter((made) => /^(?:success|error|cancelled)$/.test(String(made.status)) && isNew(made.id))
        .flatMap((made) => fromCall(made, textOf(timestamp ?? made.timestamp)));
    if (type !== "user") return /^(?:info|error|warning)$/.test(String(type)) ? [] : undefined;
    const text = contentText(content);
    if (text === "" || !isNew(id)) return [];
    if (text.includes("<state_snapshot>")) return [{ kind: "compaction" }];
    return [{ kind: text.startsWith("<session_context>") ? "instructions" : "prompt", text }];
  }

  return (record) => {
    const messages = record.messages ?? fieldsOf(record.$set).messages;
    if (messages) return recordsOf(messages).flatMap((message) => fromMessage(message) ?? []);
    return ["$set", "$patch", "$rewindTo", "projectHash"].some((key) => key in record) ? [] : fromMessage(record);
  };
}

export const geminiTranscripts: TranscriptFormat = {
  agent: "gemini",
  files(session, folders) {
    const { host } = session;
    const home = folderInHome(session, ".", "GEMINI_CLI_HOME");
    if (home === undefined) return [];
    const store = join(home, ".gemini/tmp");
    const { projects } = fieldsOf(jsonIn(readText(host, join(home, ".gemini/projects.json")) ?? ""));
    const registered = new Map(Object.entries(fieldsOf(projects)).map(([folder, id]) => [id, folder]));
    // Earlier versions named the folder after a hash of the project's path.
    for (const folder of folders) {
      const typed = host.system === "windows" ? toWindows(folder).replaceAll("/", "\\") : folder;
      registered.set(sha256Of(typed), folder);
    }
    return host.list(store).flatMap(({ name }) => {
      const written = registered.get(name) ?? readText(host, join(store, name, ".project_root"))?.trim();
      const cwd = written && recordedFolder(host, written);
      if (cwd === undefined || !folders.some((folder) => isInside(folder, cwd))) return [];
      return filesBelow(host, join(store, name, "chats"), /\.jsonl?$/).map((path) => ({
        path,
        cwd,
        subagent: /\/chats\/[^/]+$/.test(path) ? undefined : "subagent",
      }));
    });
  },
  reader,
};
