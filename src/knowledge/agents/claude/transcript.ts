import { readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { fieldsOf, jsonIn } from "../../../syntax/formats/record.ts";
import { type Fields, textOf, toolCall } from "../shared/payload.ts";
import { contentText, filesBelow, namedAfter, recordsOf } from "../shared/transcripts.ts";
import { words } from "../shared/words.ts";
import type { CallOutcome, RecordReader, TranscriptEvent, TranscriptFormat } from "../transcript.ts";
import { userFolder } from "./settings/folders.ts";

/** Records that hold no call, or a copy of one. */
const BOOKKEEPING = new Set(
  words(`agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route
    api-request-shape atis-latch call-started cost-state custom-title file-history-snapshot last-prompt mode
    permission-mode pr-link progress queue-operation summary tag tools-used worktree-state`),
);

// Older versions tell how a call ended only in the words that the model is sent.
const DECLINED =
  /^(?:The user doesn't want to (?:proceed|take this action)|\[Request interrupted by user for tool use)/;
const REFUSED =
  /^(?:<tool_use_error>)?(?:Error: )?(?:PreToolUse:|Hook PreToolUse|Permission (?:to|for) |Claude requested permissions|\w+ operation blocked by hook|This command requires approval|.{0,300}(?:denied by your permission|was blocked|requires? (?:explicit )?approval))/;

function outcomeOf(record: Fields, isError: boolean, text: string): CallOutcome {
  const { decision, source } = fieldsOf(record.permissionDecision);
  if (!isError || text.startsWith("Exit code ")) return "ran";
  if (decision === "reject" && String(source).startsWith("user")) return "declined";
  if (DECLINED.test(text)) return "declined";
  if (decision === "reject" || record.toolDenialKind !== undefined || REFUSED.test(text)) return "refused";
  if (/^<tool_use_error>|^File (?:does not exist|has not been read)/.test(text)) return "failed";
  // Before 2.1, the error of a command that ran did not always start with its exit code.
  return /^(?:1|2\.0)\./.test(String(record.version)) || /^Command (?:timed out|was)/.test(text) ? "ran" : "failed";
}

function resultOf(record: Fields, block: Fields, asksNobody: boolean): TranscriptEvent {
  const text = contentText(block.content);
  const outcome = outcomeOf(record, block.is_error === true, text);
  const source = textOf(fieldsOf(record.permissionDecision).source);
  const details = fieldsOf(record.toolUseResult);
  return {
    kind: "result",
    id: String(block.tool_use_id),
    outcome,
    text,
    asked: outcome === "declined" || (source?.startsWith("user") ?? (asksNobody ? false : undefined)),
    before: details.type === "create" ? null : textOf(details.originalFile ?? details.originalFileContents),
  };
}

function fromUser(record: Fields, asksNobody: boolean): TranscriptEvent[] {
  const { content } = fieldsOf(record.message);
  const events = recordsOf(content).flatMap((block) =>
    block.type === "tool_result" ? resultOf(record, block, asksNobody) : [],
  );
  const text = events.length > 0 ? "" : contentText(content);
  if (text === "") return events;
  // The client adds the text of a skill or a command as a message of the user's.
  if (record.isMeta === true) return [{ kind: "instructions", text, onDemand: true }];
  if (record.isCompactSummary === true) return [{ kind: "compaction" }];
  const name = /<command-name>\/?([^<]+)</.exec(text)?.[1];
  return name
    ? [
        { kind: "used", name },
        { kind: "prompt", text },
      ]
    : [{ kind: "prompt", text }];
}

function fromAssistant(record: Fields): TranscriptEvent[] | undefined {
  const { content } = fieldsOf(record.message);
  if (content === undefined) return undefined;
  const subagent = record.isSidechain === true ? (textOf(record.agentId) ?? "subagent") : undefined;
  const events: TranscriptEvent[] = [];
  for (const block of recordsOf(content)) {
    // A block of another type that has an `input` is a call in a form that we do not know.
    if (block.input === undefined || block.type === "server_tool_use") continue;
    const call = block.type === "tool_use" ? toolCall(block.name, block.input) : undefined;
    if (!call) return undefined;
    events.push({ kind: "call", id: String(block.id), call, time: textOf(record.timestamp), subagent });
    const name = textOf(call.input.subagent_type ?? (/^(Skill|SlashCommand)$/.test(call.tool) && skillIn(call.input)));
    if (name) events.push({ kind: "used", name });
  }
  return events;
}

const skillIn = ({ skill, command }: Fields): string | undefined => textOf(skill ?? command)?.match(/[^/\s]+/)?.[0];

function fromAttachment(attachment: Fields): TranscriptEvent[] {
  const loaded = ({ path, content }: Fields, onDemand: boolean): TranscriptEvent => ({
    kind: "instructions",
    path: textOf(path),
    text: contentText(content),
    onDemand,
  });
  switch (attachment.type) {
    case "instructions":
      return recordsOf(attachment.files).map((file) => loaded(file, false));
    case "nested_memory":
      return [loaded(fieldsOf(attachment.content), true)];
    case "invoked_skills":
      return recordsOf(attachment.skills).map((skill) => loaded(skill, true));
    case "file":
      return [{ kind: "prompt", text: contentText(fieldsOf(fieldsOf(attachment.content).file).content) }];
    default:
      return [];
  }
}

function reader(): RecordReader {
  let place: { cwd: string; branch?: string } | undefined;
  let asksNobody = false;
  const eventsIn: RecordReader = (record) => {
    switch (record.type) {
      case "user":
        return fromUser(record, asksNobody);
      case "assistant":
        return fromAssistant(record);
      case "attachment":
        return fromAttachment(fieldsOf(record.attachment));
      case "system":
        return record.subtype === "compact_boundary" ? [{ kind: "compaction" }] : [];
      default:
        return BOOKKEEPING.has(String(record.type)) ? [] : undefined;
    }
  };
  return (record) => {
    if (record.permissionMode !== undefined) asksNobody = record.permissionMode === "bypassPermissions";
    const events = eventsIn(record);
    const [cwd, branch] = [textOf(record.cwd), textOf(record.gitBranch) || undefined];
    if (!events || !cwd || (cwd === place?.cwd && branch === place.branch)) return events;
    place = { cwd, branch };
    return [{ kind: "place", cwd, branch, time: textOf(record.timestamp) }, ...events];
  };
}

export const claudeTranscripts: TranscriptFormat = {
  agent: "claude",
  files(session, folders) {
    const { host } = session;
    const user = userFolder(session);
    const projects = user === undefined ? [] : namedAfter(host, join(user, "projects"), folders);
    const subagentOf = (path: string): string | undefined =>
      textOf(fieldsOf(jsonIn(readText(host, path.replace(/jsonl$/, "meta.json")) ?? "")).agentType) ?? "subagent";
    return projects
      .flatMap((folder) => filesBelow(host, folder, /\.jsonl$/))
      .map((path) => ({ path, subagent: /\/agent-[^/]+$/.test(path) ? subagentOf(path) : undefined }));
  },
  unneeded: /^\{[^{]*"type":"(?:progress|file-history-snapshot|api-request[\w-]*)"/,
  reader,
};
