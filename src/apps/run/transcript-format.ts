import { join } from "../../host/paths.ts";
import { textOf, toolCall } from "../../knowledge/agents/shared/payload.ts";
import { contentText, filesBelow, namedAfter, recordsOf } from "../../knowledge/agents/shared/transcripts.ts";
import type {
  CallOutcome,
  RecordReader,
  TranscriptEvent,
  TranscriptFormat,
} from "../../knowledge/agents/transcript.ts";
import { fieldsOf } from "../../syntax/formats/record.ts";
import { MAIN } from "../report/run/events.ts";
import { ownFolder } from "./own-folder.ts";

/** Transcripts of the first release have no `refused`, so the gate's words have to tell. */
function outcomeOf(refused: unknown, isError: unknown, text: string): CallOutcome {
  if (isError !== true) return "ran";
  if (text.startsWith("The user was asked, and said no.")) return "declined";
  return refused === true || /^(?:cerrojo refused|This call needs a person)/.test(text) ? "refused" : "ran";
}

function reader(): RecordReader {
  let started: string | undefined;
  return (record) => {
    if (record.version === 1 && typeof record.cwd === "string") {
      started = textOf(record.started);
      return [{ kind: "place", cwd: record.cwd }];
    }
    const { role, id, calls, isError, refused, text: given } = fieldsOf(record.message);
    const [text, time] = [contentText(given), textOf(record.time) ?? started];
    const subagent = record.agent === MAIN ? undefined : textOf(record.agent);
    switch (role) {
      case "user":
        return [{ kind: "prompt", text }];
      case "summary":
        return subagent ? [] : [{ kind: "compaction" }];
      case "tool":
        return [{ kind: "result", id: `${record.agent} ${id}`, text, outcome: outcomeOf(refused, isError, text) }];
      case "assistant":
        return recordsOf(calls).flatMap((made): TranscriptEvent[] => {
          const call = toolCall(made.tool, made.input);
          const name = textOf(call?.input.skill ?? call?.input.subagent_type);
          const used = name ? [{ kind: "used", name } as const] : [];
          return call ? [{ kind: "call", id: `${record.agent} ${made.id}`, call, time, subagent }, ...used] : [];
        });
      default:
        return undefined;
    }
  };
}

/** How `review` reads what `transcript.ts` writes. */
export const runTranscripts: TranscriptFormat = {
  agent: "claude",
  client: { name: "run", title: "cerrojo run" },
  files: ({ host }, folders) =>
    (host.home === undefined ? [] : namedAfter(host, join(ownFolder(host), "runs"), folders))
      .flatMap((folder) => filesBelow(host, folder, /\.jsonl$/))
      .map((path) => ({ path })),
  reader,
};
