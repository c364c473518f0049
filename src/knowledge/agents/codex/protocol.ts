import type { Action } from "../../../effects/action.ts";
import { patchActions } from "../../../effects/envelope.ts";
import type { GuardProtocol } from "../protocol.ts";
import {
  actionsFrom,
  addingContext,
  permissionDecision,
  plainRequest,
  printing,
  reads,
  runs,
  type ToolTable,
} from "../shared/payload.ts";

/** `write_stdin` meets no hook, and a hook is not told whether a command gets the terminal that `write_stdin` needs. */
const starts = (command: unknown, cwd?: unknown): Action[] =>
  runs(command, cwd).map((action) => ({ ...action, takesUnseenInput: true }));

/** A hook is told of `Bash`; the model calls `exec_command`. */
const TOOLS: ToolTable = {
  Bash: (input) => starts(input.command),
  exec_command: (input) => starts(input.cmd, input.workdir),
  write_stdin: (input) => runs(input.chars),
  apply_patch: (input) => patchActions(input.command ?? input.input),
  view_image: (input) => reads(input.path),
};

export const codexProtocol: GuardProtocol = {
  agent: "codex",
  registration: [".codex/hooks.json", ".codex/config.toml"],
  isAtWork: (env) => Boolean(env.CODEX_THREAD_ID),
  sent: (payload) => typeof payload.turn_id === "string",
  // Codex runs a call for which a hook answers "ask".
  request: plainRequest,
  actions: (call) => actionsFrom(TOOLS, call, call.tool === "exec_command" ? ["Bash"] : []),
  answer: (refusal) => printing(refusal && permissionDecision("PreToolUse", "deny", refusal.reason)),
  tell: addingContext,
};
