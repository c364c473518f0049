import { join } from "../../../host/paths.ts";
import { fieldsOf } from "../../../syntax/formats/record.ts";
import { folderInHome } from "../shared/config-file.ts";
import { type Fields, textOf, toolCall } from "../shared/payload.ts";
import { contentText } from "../shared/transcripts.ts";
import type { CallOutcome, RecordReader, TranscriptEvent, TranscriptFormat } from "../transcript.ts";

const BOOKKEEPING = /^(?:abort$|(?:session|assistant|hook|subagent|system|skill|permission|tool\.execution_p\w+)\b)/;

function outcomeOf({ success, error }: Fields): CallOutcome {
  const { code } = fieldsOf(error);
  if (success !== false) return "ran";
  if (code === "rejected") return "declined";
  return code === "denied" ? "refused" : "failed";
}

function placeIn({ cwd, branch }: Fields, time: string | undefined): TranscriptEvent[] {
  return typeof cwd === "string" ? [{ kind: "place", cwd, branch: textOf(branch), time }] : [];
}

function reader(): RecordReader {
  /** The calls to which a person said yes. */
  const approved = new Set<string>();
  /** Older versions record no prompts, so silence says nothing there. */
  let recordsPrompts = false;

  return ({ type, data: given, timestamp }) => {
    const [data, time] = [fieldsOf(given), textOf(timestamp)];
    const id = String(data.toolCallId);
    switch (type) {
      case "session.start":
      case "session.resume":
        recordsPrompts = Number(/^1\.0\.(\d+)/.exec(String(data.copilotVersion))?.[1]) >= 102;
        return placeIn(fieldsOf(data.context), time);
      case "session.context_changed":
        return placeIn(data, time);
      case "session.compaction_complete":
        return [{ kind: "compaction" }];
      case "system.message": {
        const text = contentText(data.content);
        // Old versions name the folder nowhere else.
        const cwd = /^\* Current working directory: (.+)/m.exec(text)?.[1];
        return [...placeIn({ cwd }, time), { kind: "instructions", text }];
      }
      case "user.message":
        return [{ kind: "prompt", text: contentText(data.content) }];
      case "skill.invoked":
      case "subagent.started":
        return [{ kind: "used", name: String(data.name ?? data.agentName) }];
      case "permission.completed": {
        const answer = String(fieldsOf(data.result).kind);
        const isByPerson = (data.decisionSource ?? "human_response") === "human_response";
        if (isByPerson && answer.startsWith("approved")) approved.add(id);
        // A no can end the turn, and the call then gets no other result.
        const isDeclined = answer === "denied-interactively-by-user";
        return isDeclined ? [{ kind: "result", id, outcome: "declined", text: "", asked: true }] : [];
      }
      case "tool.execution_start": {
        const call = toolCall(data.toolName, data.arguments ?? {});
        return call && [{ kind: "call", id, call, time, subagent: data.parentToolCallId ? "subagent" : undefined }];
      }
      case "tool.execution_complete": {
        const outcome = outcomeOf(data);
        const asked = approved.delete(id) || outcome === "declined" || (recordsPrompts ? false : undefined);
        const text = contentText(fieldsOf(data.result).content ?? fieldsOf(data.error).message);
        return [{ kind: "result", id, outcome, text, asked }];
      }
      default:
        return BOOKKEEPING.test(String(type)) ? [] : undefined;
    }
  };
}

export const copilotTranscripts: TranscriptFormat = {
  agent: "copilot",
  files(session) {
    const user = folderInHome(session, ".copilot", "COPILOT_HOME");
    if (user === undefined) return [];
    const store = join(user, "session-state");
    return session.host
      .list(store)
      .map(({ name }) =>
        name.endsWith(".jsonl")
          ? { path: join(store, name), mayLackFolder: true }
          : { path: join(store, name, "events.jsonl") },
      );
  },
  reader,
};
