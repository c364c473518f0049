import type { Action, Replacement } from "../../../effects/action.ts";
import { isRecord } from "../../../syntax/formats/record.ts";
import type { GuardProtocol } from "../protocol.ts";
import type { ToolCall } from "../session.ts";
import {
  addingContext,
  type Fields,
  printing,
  reads,
  type ToolTable,
  textOf,
  unknownTool,
  writes,
} from "../shared/payload.ts";

function editsOf(input: Fields): Replacement[] {
  return (Array.isArray(input.edits) ? input.edits : [input]).filter(isRecord).map((edit) => ({
    old: textOf(edit.old_string) ?? "",
    new: textOf(edit.new_string) ?? "",
    all: edit.replace_all === true,
  }));
}

/** The input that says what each tool acts on. */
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

/** These tools send files to claude.ai, and `Artifact` also saves files from there. */
const TRANSFERS: ToolTable = {
  Artifact: ({ file_path, file_paths, out_dir, asset_id }) => [
    ...reads([file_path, file_paths].flat()),
    ...(typeof out_dir === "string" ? writes(`${out_dir}/${asset_id}`) : []),
  ],
  // Its `path` names a document of the claude.ai project.
  Projects: (input) => reads(input.local_path),
};

const isDescribed = (tool: string): boolean =>
  Object.hasOwn(SUBJECTS, tool) || Object.hasOwn(TRANSFERS, tool) || /^(Grep$|Monitor$|mcp__)/.test(tool);

function actionsOf({ tool, input }: ToolCall): readonly Action[] {
  if (Object.hasOwn(TRANSFERS, tool)) return TRANSFERS[tool]?.(input) ?? [];
  // A search that lists files or counts shows no content.
  if (tool === "Grep" && input.output_mode === "content") {
    const pattern = input.multiline === true ? undefined : textOf(input.pattern);
    return [{ kind: "search", path: textOf(input.path) ?? ".", glob: textOf(input.glob), pattern }];
  }
  const subject = textOf(input[tool === "Monitor" ? "command" : (SUBJECTS[tool] ?? "")]);
  if (subject === undefined) return [];
  switch (tool) {
    case "Bash":
    case "Monitor":
      return [{ kind: "shell", command: subject }];
    case "PowerShell":
      return [{ kind: "shell", command: subject, dialect: "powershell" }];
    case "Read":
      return [{ kind: "read", path: subject }];
    case "WebFetch":
      return [{ kind: "fetch", url: subject }];
    case "Write":
      return [{ kind: "write", path: subject, content: textOf(input.content) }];
    case "NotebookEdit": {
      const [source = "", id, type] = [input.new_source, input.cell_id, input.cell_type].map(textOf);
      const cell = { id, type, source, mode: textOf(input.edit_mode) ?? "replace" };
      return [{ kind: "write", path: subject, cell, fragment: source }];
    }
    default:
      return [{ kind: "write", path: subject, edits: editsOf(input) }];
  }
}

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
  actions: (call) =>
    isDescribed(call.tool)
      ? [{ kind: "tool", name: call.tool, input: call.input }, ...actionsOf(call)]
      : [unknownTool(call)],
  answer: (refusal, request) =>
    printing(
      refusal && {
        hookSpecificOutput: {
          hookEventName: request?.event ?? "PreToolUse",
          permissionDecision: refusal.answer,
          permissionDecisionReason: refusal.reason,
        },
      },
    ),
  tell: addingContext,
};
