import type { GuardProtocol } from "../protocol.ts";
import {
  actionsFrom,
  addingContext,
  fetches,
  mcpNames,
  plainRequest,
  printing,
  reads,
  replaces,
  runs,
  searches,
  type ToolTable,
  textOf,
  textsOf,
  writes,
} from "../shared/payload.ts";

const TOOLS: ToolTable = {
  run_shell_command: (input) => runs(input.command, input.dir_path),
  read_file: (input) => reads(input.file_path),
  read_many_files: (input) =>
    textsOf(input.include).flatMap((path) => (/[*?{]/.test(path) ? searches(".", path) : searches(path))),
  grep_search: (input) =>
    input.names_only === true ? [] : searches(input.dir_path, input.include_pattern, input.pattern),
  write_file: (input) => writes(input.file_path, input.content),
  replace: (input) => replaces(input.file_path, input.old_string, input.new_string, input.allow_multiple),
  web_fetch: (input) => fetches(input.url ?? textOf(input.prompt)?.match(/https?:\/\/\S+/gi)),
};

export const IN_CLAUDE_CODE: ReadonlyMap<string, string> = new Map([
  ["run_shell_command", "Bash"],
  ["read_file", "Read"],
  ["grep_search", "Grep"],
  ["glob", "Glob"],
  ["write_file", "Write"],
  ["replace", "Edit"],
  ["web_fetch", "WebFetch"],
  ["google_web_search", "WebSearch"],
  ["invoke_agent", "Agent"],
]);

const otherNames = (tool: string): string[] =>
  tool.startsWith("mcp_") ? mcpNames(tool.slice("mcp_".length), "_") : textsOf(IN_CLAUDE_CODE.get(tool));

export const geminiProtocol: GuardProtocol = {
  agent: "gemini",
  projectVariable: "GEMINI_PROJECT_DIR",
  registration: [".gemini/settings.json"],
  isAtWork: (env) => Boolean(env.GEMINI_CLI),
  sent: (payload) => ["BeforeTool", "AfterTool", "AfterAgent"].includes(String(payload.hook_event_name)),
  // An ask ends `gemini -p` without a word, and the payload does not say how the client was started.
  request: plainRequest,
  actions: (call) => actionsFrom(TOOLS, call, otherNames(call.tool)),
  answer: (refusal) => printing(refusal && { decision: "deny", reason: refusal.reason }),
  tell: addingContext,
};
