import type { Action } from "../../effects/action.ts";
import { isAbsolute, join } from "../../host/paths.ts";
import type { GuardProtocol } from "../protocol.ts";
import { patchActions } from "../shared/patch.ts";
import { actionsFrom, printing, reads, runs, type ToolTable, textOf, toolCall } from "../shared/payload.ts";

const PATCH_BY_SHELL = /^\s*(?:cd\s+(?:"([^"]*)"|'([^']*)'|([^\s&]+))\s*&&\s*)?apply_?patch\s/;

/** Codex applies `apply_patch <<EOF` itself, and tells a hook that it is a shell command. */
function shell(command: unknown, workdir?: unknown): Action[] {
  const match = PATCH_BY_SHELL.exec(textOf(command) ?? "");
  if (!match) return runs(command, workdir);
  const steps = [textOf(workdir), match[1] ?? match[2] ?? match[3]];
  const within = (path: string): string =>
    steps.reduceRight((rest: string, folder) => (folder && !isAbsolute(rest) ? join(folder, rest) : rest), path);
  const changes = patchActions(command).map((action) =>
    "path" in action ? { ...action, path: within(action.path) } : action,
  );
  return [...runs(command, workdir), ...changes];
}

/** A hook is told of `Bash`; the model calls `exec_command`. */
const TOOLS: ToolTable = {
  Bash: (input) => shell(input.command),
  exec_command: (input) => shell(input.cmd, input.workdir),
  write_stdin: (input) => runs(input.chars),
  apply_patch: (input) => patchActions(input.command ?? input.input),
  view_image: (input) => reads(input.path),
};

export const codexProtocol: GuardProtocol = {
  agent: "codex",
  registration: [".codex/hooks.json", ".codex/config.toml"],
  sent: (payload) => typeof payload.turn_id === "string",
  request(payload) {
    const call = toolCall(payload.tool_name, payload.tool_input);
    // Codex runs a call for which a hook answers "ask".
    return call && { call, cwd: textOf(payload.cwd) ?? ".", canAsk: false };
  },
  actions: (call) => actionsFrom(TOOLS, call, call.tool === "exec_command" ? ["Bash"] : []),
  answer: (refusal) =>
    printing(
      refusal && {
        hookSpecificOutput: {
          hookEventName: "PreToolUse",
          permissionDecision: "deny",
          permissionDecisionReason: refusal.reason,
        },
      },
    ),
};
