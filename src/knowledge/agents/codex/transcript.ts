import { join } from "../../../host/paths.ts";
import { fieldsOf } from "../../../syntax/formats/record.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import type { ToolCall } from "../session.ts";
import { type Fields, fieldsIn, textOf, textsOf, toolCall } from "../shared/payload.ts";
import { contentText, filesBelow } from "../shared/transcripts.ts";
import type { CallOutcome, RecordReader, TranscriptEvent, TranscriptFormat } from "../transcript.ts";
import { codexHome } from "./config.ts";
import { scriptedCalls } from "./scripted-calls.ts";

const BOOKKEEPING =
  /^(?:world_state|token_usage_record|reasoning|ghost_snapshot|compaction|agent_message|web_search_call|tool_search_\w+|image_generation_call|inter_agent_\w+)$/;

const FAILED =
  /^(?:apply_patch verification failed|error: Failed to (?:find|read)|write_stdin failed|failed to parse|unsupported call)/;

/** `["bash", "-lc", "ls"]` is the command `ls`. */
function commandOf(argv: unknown): string {
  if (typeof argv === "string") return argv;
  const words = textsOf(argv);
  const isWrapped = words.length === 3 && /(^|\/)(ba|z)?sh$/.test(words[0] ?? "") && /^-l?c$/.test(words[1] ?? "");
  return isWrapped ? (words[2] ?? "") : words.map(quoteWord).join(" ");
}

/** Earlier versions had other tools for commands, and sent patches through them. */
function commandCall({ command, workdir, working_directory: folder, ...rest }: Fields): ToolCall {
  const [program, patch] = textsOf(command);
  if (program === "apply_patch" && patch) return { tool: "apply_patch", input: { input: patch } };
  return { tool: "exec_command", input: { ...rest, cmd: commandOf(command), workdir: workdir ?? folder } };
}

function callIn(item: Fields): ToolCall | undefined {
  if (item.type === "local_shell_call") return commandCall(fieldsOf(item.action));
  const name = typeof item.namespace === "string" ? `${item.namespace.replace(/__$/, "")}__${item.name}` : item.name;
  const call = toolCall(name, item.arguments ?? item.input);
  return call && /^(?:shell|shell_command|container\.exec)$/.test(call.tool) ? commandCall(call.input) : call;
}

function outcomeOf(text: string): CallOutcome {
  // Only the client's own words count, and a command's output comes after them.
  const [head = ""] = text.slice(0, 400).split(/^Output:/m, 1);
  if (head.includes("rejected by user")) return "declined";
  if (/Rejected\(|^(?:exec command |patch )?rejected|blocked by PreToolUse|^approval policy is/.test(head))
    return "refused";
  return FAILED.test(head) ? "failed" : "ran";
}

const leavesSandbox = ({ input }: ToolCall): boolean =>
  input.sandbox_permissions === "require_escalated" || input.with_escalated_permissions === true;

function fromUser(text: string): TranscriptEvent[] {
  if (/^(?:# AGENTS\.md instructions|<user_instructions>)/.test(text)) return [{ kind: "instructions", text }];
  const cwd = /^<environment_context>.*?(?:<cwd>|working directory: )([^<\n]+)/s.exec(text)?.[1];
  if (cwd) return [{ kind: "place", cwd }];
  const name = /^<skill>\s*<name>([^<]+)/.exec(text)?.[1];
  return [name ? { kind: "used", name } : { kind: "prompt", text }];
}

function reader(): RecordReader {
  /** By id. Of a call that has its result, only the id is kept. */
  const calls = new Map<string, ToolCall | undefined>();
  let approvals: unknown;
  let subagent: string | undefined;
  /** Later versions record each command that a script starts. Until we meet such a record, we read the script. */
  let recordsCommands = false;

  /** Codex does not record a yes. It asks only where a command leaves the sandbox, or under a stricter policy. */
  function wasAsked(call: ToolCall | undefined, outcome: CallOutcome): boolean | undefined {
    const isUnasked = approvals === "never" || (approvals === "on-request" && !(call && leavesSandbox(call)));
    return outcome === "declined" || (isUnasked ? false : undefined);
  }

  function fromScript(id: string, script: string, output: string, time: string | undefined): TranscriptEvent[] {
    const made = scriptedCalls(script, recordsCommands ? ["apply_patch"] : ["apply_patch", "exec_command"]);
    return made.flatMap((call, index): TranscriptEvent[] => {
      if (!call) return [{ kind: "unknown" }];
      const start = { kind: "call", id: `${id}/${index}`, call, time, subagent } as const;
      // A script that failed does not say how far it got.
      if (!output.startsWith("Script completed")) return [start];
      return [start, { kind: "result", id: start.id, outcome: "ran", text: "", asked: wasAsked(call, "ran") }];
    });
  }

  function fromOutput(id: string, output: unknown, time: string | undefined): TranscriptEvent[] {
    const call = calls.get(id);
    calls.set(id, undefined);
    const whole = contentText(fieldsOf(output).content ?? output);
    // The person may have interrupted the question, or the command.
    if (whole.startsWith("aborted by user")) return [];
    const wrapped = whole.startsWith('{"output":') ? textOf(fieldsIn(whole)?.output) : undefined;
    const outcome = wrapped === undefined ? outcomeOf(whole) : "ran";
    return [
      ...(call?.tool === "exec" ? fromScript(id, textOf(call.input.input) ?? "", whole, time) : []),
      { kind: "result", id, outcome, text: wrapped ?? whole, asked: wasAsked(call, outcome) },
    ];
  }

  function fromItem(item: Fields, time: string | undefined): TranscriptEvent[] | undefined {
    const id = String(item.call_id ?? item.id);
    switch (item.type) {
      case "message":
        return item.role === "user" ? [item.content].flat().flatMap((part) => fromUser(contentText([part]))) : [];
      case "function_call":
      case "custom_tool_call":
      case "local_shell_call": {
        const call = callIn(item);
        calls.set(id, call);
        return call && [{ kind: "call", id, call, time, subagent }];
      }
      case "function_call_output":
      case "custom_tool_call_output":
        return fromOutput(id, item.output, time);
      default:
        return BOOKKEEPING.test(String(item.type)) ? [] : undefined;
    }
  }

  /** A command that the model's own script started is recorded only when it ends. */
  function fromCompleted(item: Fields, time: string | undefined): TranscriptEvent[] {
    const id = String(item.id);
    recordsCommands ||= item.type === "CommandExecution";
    if (item.type !== "CommandExecution" || calls.has(id)) return [];
    const workdir = textOf(item.cwd)?.replace(/^file:\/\//, "");
    const outcome = item.status === "declined" ? "declined" : "ran";
    return [
      { kind: "call", id, call: commandCall({ command: item.command, workdir }), time, subagent },
      { kind: "result", id, outcome, text: textOf(item.aggregated_output) ?? "" },
    ];
  }

  return (record) => {
    const [payload, time] = [fieldsOf(record.payload), textOf(record.timestamp)];
    const cwd = textOf(payload.cwd);
    switch (record.type) {
      case "session_meta":
        if (fieldsOf(payload.source).subagent) subagent = textOf(payload.agent_role) ?? "subagent";
        return cwd ? [{ kind: "place", cwd, branch: textOf(fieldsOf(payload.git).branch), time }] : undefined;
      case "turn_context":
        approvals = payload.approval_policy;
        return cwd ? [{ kind: "place", cwd }] : [];
      case "response_item":
        return fromItem(payload, time);
      case "event_msg":
        return payload.type === "item_completed" ? fromCompleted(fieldsOf(payload.item), time) : [];
      case "compacted":
        return [{ kind: "compaction" }];
      // The first versions wrote a header and marks with no type, and the items bare.
      case undefined:
        return "record_type" in record || "instructions" in record ? [] : undefined;
      default:
        return fromItem(record, time);
    }
  };
}

export const codexTranscripts: TranscriptFormat = {
  agent: "codex",
  files(session) {
    const user = codexHome(session);
    return (user === undefined ? [] : ["sessions", "archived_sessions"].map((name) => join(user, name)))
      .flatMap((folder) => filesBelow(session.host, folder, /\/rollout-[^/]*\.jsonl$/))
      .map((path) => ({ path }));
  },
  reader,
};
