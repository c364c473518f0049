import type { Action } from "../../../effects/action.ts";
import { patchActions } from "../../../effects/envelope.ts";
import type { GuardProtocol } from "../protocol.ts";
import {
  actionsFrom,
  type Fields,
  fetches,
  mcpNames,
  printing,
  reads,
  replaces,
  runs,
  runsPowerShell,
  searches,
  type ToolTable,
  textOf,
  textsOf,
  toolCall,
  writes,
} from "../shared/payload.ts";

const shell = (input: Fields): Action[] => runs(input.command);
const view = (input: Fields): Action[] => reads(input.path);
const create = (input: Fields): Action[] => writes(input.path, input.file_text);
const edit = (input: Fields): Action[] => [
  ...replaces(input.path, input.old_str, input.new_str),
  ...patchActions(input.input),
];
const insert = (path: unknown, text: unknown): Action[] =>
  writes(path).map((action) => ({ ...action, fragment: textsOf(text).join("\n") }));
/** One tool for `view`, `create`, `str_replace` and `insert`, which its `command` names. */
function editor(input: Fields): Action[] {
  if (input.command === "view") return view(input);
  if (input.command === "create") return create(input);
  return "old_str" in input ? edit(input) : insert(input.path, input.new_str ?? input.insert_text);
}
const grep = (input: Fields): Action[] =>
  input.output_mode === "content"
    ? searches(input.paths ?? input.path, input.glob, input.multiline ? undefined : input.pattern)
    : [];
const webFetch = (input: Fields): Action[] => fetches(input.url ?? input.urls);
const replaceInEditor = (input: Fields): Action[] => replaces(input.filePath, input.oldString, input.newString);

const TOOLS: ToolTable = {
  bash: shell,
  powershell: runsPowerShell,
  write_bash: (input) => runs(input.input),
  view,
  create,
  edit,
  apply_patch: edit,
  str_replace_editor: editor,
  grep,
  rg: grep,
  web_fetch: webFetch,
  // A hook in Claude Code's format gets that client's names, with Copilot's fields.
  Bash: shell,
  Read: view,
  Write: create,
  Edit: (input) => ("command" in input ? editor(input) : edit(input)),
  Grep: grep,
  WebFetch: webFetch,
  // VS Code runs the same hook files. Its tools were read, not recorded.
  run_in_terminal: shell,
  send_to_terminal: shell,
  read_file: (input) => reads(input.filePath),
  create_file: (input) => writes(input.filePath, input.content),
  insert_edit_into_file: (input) => insert(input.filePath, input.code),
  edit_notebook_file: (input) => insert(input.filePath, input.newCode),
  read_notebook_cell_output: (input) => reads(input.filePath),
  replace_string_in_file: replaceInEditor,
  multi_replace_string_in_file: (input) => [input.replacements].flat().flatMap((one) => replaceInEditor(Object(one))),
  grep_search: (input) => searches(".", input.includePattern),
  fetch_webpage: webFetch,
};

/** The name that Copilot gives each of its tools before a hook in Claude Code's format. */
export const IN_CLAUDE_CODE: ReadonlyMap<string, string> = new Map([
  ["bash", "Bash"],
  ["powershell", "Bash"],
  ["view", "Read"],
  ["create", "Write"],
  ["edit", "Edit"],
  ["apply_patch", "Edit"],
  ["str_replace_editor", "Edit"],
  ["grep", "Grep"],
  ["rg", "Grep"],
  ["glob", "Glob"],
  ["web_fetch", "WebFetch"],
  ["web_search", "WebSearch"],
  ["task", "Agent"],
]);

export const copilotProtocol: GuardProtocol = {
  agent: "copilot",
  projectVariable: "COPILOT_PROJECT_DIR",
  registration: [".github/hooks/cerrojo.json", ".copilot/hooks/cerrojo.json"],
  isAtWork: (env) => Boolean(env.COPILOT_CLI),
  // Claude Code sends no timestamp. Gemini CLI does, under other names of events.
  sent: (payload) =>
    typeof payload.toolName === "string" ||
    ("timestamp" in payload && !["BeforeTool", "AfterTool", "AfterAgent"].includes(String(payload.hook_event_name))),
  request(payload) {
    const call = toolCall(payload.toolName ?? payload.tool_name, payload.toolArgs ?? payload.tool_input);
    // With nobody to ask, the client refuses the call itself.
    return call && { call, cwd: textOf(payload.cwd) ?? ".", canAsk: true };
  },
  actions: (call) => actionsFrom(TOOLS, call, [...textsOf(IN_CLAUDE_CODE.get(call.tool)), ...mcpNames(call.tool, "-")]),
  answer(refusal) {
    const verdict = refusal && { permissionDecision: refusal.answer, permissionDecisionReason: refusal.reason };
    // The CLI reads the top level, and VS Code the nested copy.
    return printing(verdict && { ...verdict, hookSpecificOutput: { hookEventName: "PreToolUse", ...verdict } });
  },
  tell: (additionalContext) =>
    printing({ additionalContext, hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext } }),
};
