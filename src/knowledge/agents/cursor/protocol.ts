import type { Action } from "../../../effects/action.ts";
import type { GuardProtocol } from "../protocol.ts";
import type { ToolCall } from "../session.ts";
import {
  actionsFrom,
  type Fields,
  fetches,
  printing,
  reads,
  replaces,
  runs,
  searches,
  type ToolTable,
  textOf,
  textsOf,
  toolCall,
  writes,
} from "../shared/payload.ts";

const pathIn = (input: Fields): unknown => input.file_path ?? input.path;
const change = (input: Fields): Action[] =>
  "old_string" in input
    ? replaces(pathIn(input), input.old_string, input.new_string, input.replace_all)
    : writes(pathIn(input), input.content ?? input.contents);

const TOOLS: ToolTable = {
  Shell: (input) => runs(input.command, input.working_directory || input.cwd),
  Read: (input) => reads(pathIn(input)),
  Grep: (input) =>
    (input.output_mode ?? "content") === "content"
      ? searches(pathIn(input), input.glob, input.multiline ? undefined : input.pattern)
      : [],
  Write: change,
  StrReplace: change,
  Delete: (input) => textsOf(pathIn(input)).map((path) => ({ kind: "delete", path })),
  WebFetch: (input) => fetches(input.url),
};

/** Besides `preToolUse`, Cursor has an event for each of three kinds of call. */
function callIn(payload: Fields): ToolCall | undefined {
  switch (payload.hook_event_name) {
    case "beforeShellExecution":
      return { tool: "Shell", input: { command: payload.command } };
    case "beforeReadFile":
      return { tool: "Read", input: { file_path: payload.file_path } };
    case "beforeMCPExecution":
      return toolCall(`MCP:${payload.tool_name}`, payload.tool_input);
    default:
      return toolCall(payload.tool_name, payload.tool_input);
  }
}

export const cursorProtocol: GuardProtocol = {
  agent: "cursor",
  projectVariable: "CURSOR_PROJECT_DIR",
  registration: [".cursor/hooks.json"],
  isAtWork: (env) => Boolean(env.CURSOR_AGENT),
  sent: (payload) => "cursor_version" in payload || "workspace_roots" in payload,
  request(payload) {
    const call = callIn(payload);
    const cwd = textOf(payload.cwd) || (textsOf(payload.workspace_roots)[0] ?? ".");
    // Cursor accepts an ask from `preToolUse`, and does not act on it.
    return call && { call, cwd, canAsk: false };
  },
  actions: (call) => actionsFrom(TOOLS, call, call.tool === "Shell" ? ["Bash"] : []),
  // Cursor blocks on an answer that is off its schema, and the schema has no way to say nothing.
  answer: (refusal) =>
    printing(
      refusal
        ? { permission: "deny", user_message: refusal.reason, agent_message: refusal.reason }
        : { permission: "allow" },
    ),
  tell: (text) => printing({ additional_context: text }),
};
