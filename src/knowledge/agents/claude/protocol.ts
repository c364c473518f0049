import type { Action, Replacement } from "../../../effects/action.ts";
import { isRecord } from "../../../syntax/formats/record.ts";
import type { GuardProtocol } from "../protocol.ts";
import {
  actionsFrom,
  addingContext,
  type Fields,
  fetches,
  permissionDecision,
  printing,
  reads,
  runsPowerShell,
  searches,
  type ToolTable,
  textOf,
  writes,
} from "../shared/payload.ts";

function editsOf(input: Fields): Replacement[] {
  return (Array.isArray(input.edits) ? input.edits : [input]).filter(isRecord).map((edit) => ({
    old: textOf(edit.old_string) ?? "",
    new: textOf(edit.new_string) ?? "",
    all: edit.replace_all === true,
  }));
}

/** The field that says what each tool acts on. Without it, the payload holds no whole call. */
const SUBJECTS: Readonly<Record<string, string>> = {
  Bash: "command",
  PowerShell: "command",
  Read: "file_path",
  Write: "file_path",
  Edit: "file_path",
  MultiEdit: "file_path",
  NotebookEdit: "notebook_path",
  WebFetch: "url",
};

const shell = ({ command }: Fields): Action[] => (typeof command === "string" ? [{ kind: "shell", command }] : []);
const edit = (input: Fields): Action[] =>
  typeof input.file_path === "string" ? [{ kind: "write", path: input.file_path, edits: editsOf(input) }] : [];

function editNotebook(input: Fields): Action[] {
  const [path, source = "", id, type] = [input.notebook_path, input.new_source, input.cell_id, input.cell_type].map(
    textOf,
  );
  const cell = { id, type, source, mode: textOf(input.edit_mode) ?? "replace" };
  return path === undefined ? [] : [{ kind: "write", path, cell, fragment: source }];
}

const TOOLS: ToolTable = {
  Bash: shell,
  Monitor: shell,
  PowerShell: runsPowerShell,
  Read: (input) => reads(input.file_path),
  // A search that lists files or counts shows no content.
  Grep: ({ output_mode, path, glob, pattern, multiline }) =>
    output_mode === "content" ? searches(textOf(path), glob, multiline === true ? undefined : pattern) : [],
  Write: (input) => writes(input.file_path, input.content),
  Edit: edit,
  MultiEdit: edit,
  NotebookEdit: editNotebook,
  WebFetch: (input) => fetches(input.url),
  // These two send files to claude.ai, and `Artifact` also saves files from there.
  Artifact: ({ file_path, file_paths, out_dir, asset_id }) => [
    ...reads([file_path, file_paths].flat()),
    ...(typeof out_dir === "string" ? writes(`${out_dir}/${asset_id}`) : []),
  ],
  // Its `path` names a document of the claude.ai project.
  Projects: (input) => reads(input.local_path),
};

export const claudeProtocol: GuardProtocol = {
  agent: "claude",
  projectVariable: "CLAUDE_PROJECT_DIR",
  hooksFollowCwd: true,
  othersRunItsHooks: true,
  registration: [".claude/settings.json", ".claude/settings.local.json"],
  // `CLAUDECODE` may also be set in an editor's terminal, where a person types.
  isAtWork: (env, hasTerminal) => Boolean(env.CLAUDE_CODE_CHILD_SESSION || (env.CLAUDECODE && !hasTerminal)),
  sent: (payload) => typeof payload.hook_event_name === "string" && typeof payload.tool_name === "string",
  request({ tool_name: tool, tool_input: input, cwd, hook_event_name: event, duration_ms: took }) {
    if (typeof tool !== "string" || !isRecord(input)) return undefined;
    if (Object.hasOwn(SUBJECTS, tool) && typeof input[SUBJECTS[tool] ?? ""] !== "string") return undefined;
    const request = {
      call: { tool, input },
      cwd: textOf(cwd) ?? ".",
      ...(typeof took === "number" && { tookMs: took }),
    };
    // A hook's ask reaches the person in every mode, `auto` and `bypassPermissions` included, but for a skill's inline
    // command it only blocks.
    return event === "PreSkillShellCommand" ? { ...request, event, canAsk: false } : { ...request, canAsk: true };
  },
  actions: (call) => actionsFrom(TOOLS, call),
  answer: (refusal, request) =>
    printing(refusal && permissionDecision(request?.event ?? "PreToolUse", refusal.answer, refusal.reason)),
  tell: addingContext,
};
