import { dirname, join, resolve } from "../../../host/paths.ts";
import type { SystemFolder } from "../../../host/system-folder.ts";
import { valueAt } from "../../../syntax/formats/json.ts";
import type { HookOutcome, HookReading } from "../decision.ts";
import type { Session, ToolCall } from "../session.ts";
import { type ConfigFile, managedFolderOf, readConfigsIn, setting } from "../shared/config-file.ts";
import { asAnswer } from "../shared/decision.ts";
import { type FileHandler, handlersOf } from "../shared/handlers.ts";
import {
  envOf,
  failureOf,
  hookFrom,
  matcherSelects,
  PLACEHOLDER_ID,
  PLACEHOLDER_TIME,
  type ToolHook,
} from "../shared/hooks.ts";
import { common } from "../shared/messages.ts";
import { type Fields, fieldsIn, numberOr, textOf } from "../shared/payload.ts";
import { IN_CLAUDE_CODE } from "./protocol.ts";
import { copilotFiles, copilotFolders, HOOKS } from "./settings.ts";

/** Where an organisation's files are. */
export const MANAGED: SystemFolder = {
  linux: "/etc/github-copilot",
  macos: "/etc/github-copilot",
  windows: "/C:/ProgramData/GitHub/Copilot",
};

const DEFAULT_SECONDS = 30;

/** The letter case of the event's name chooses the format of the payload and of the answer. */
const isClaudeStyle = ({ path }: FileHandler): boolean => path[0] === "PreToolUse";

/** Any failure but a timeout refuses the call. */
function read(handler: FileHandler, outcome: HookOutcome): HookReading {
  const failure = failureOf(outcome);
  if (outcome.timedOut) return { failure };
  const printed = fieldsIn(outcome.stdout);
  const field = (key: string): unknown =>
    printed?.[key] ?? (isClaudeStyle(handler) ? valueAt(printed, ["hookSpecificOutput", key]) : undefined);
  const reason = textOf(field("permissionDecisionReason"));
  if (failure)
    return outcome.status === 2 ? { answer: "deny", reason } : { answer: "deny", failure, failsClosed: true };
  return { answer: asAnswer(field("permissionDecision")), reason };
}

function payloadFor(handler: FileHandler, cwd: string, { tool, input }: ToolCall): Fields {
  const args = tool === "apply_patch" ? input.input : input;
  if (!isClaudeStyle(handler)) return { sessionId: PLACEHOLDER_ID, timestamp: 0, cwd, toolName: tool, toolArgs: args };
  const about = { hook_event_name: "PreToolUse", session_id: PLACEHOLDER_ID, timestamp: PLACEHOLDER_TIME, cwd };
  return { ...about, tool_name: IN_CLAUDE_CODE.get(tool) ?? tool, tool_input: args };
}

/** From the documentation: an organisation's hooks run first, in any folder, and `disableAllHooks` leaves them on. */
const policyFiles = (session: Session): ConfigFile[] =>
  readConfigsIn(session.host, join(managedFolderOf(session, MANAGED), "policy.d"), ".json", "managed", HOOKS);

export function copilotHooks(session: Session, call: ToolCall): ToolHook[] {
  const { root } = copilotFolders(session);
  const files = copilotFiles(session);
  const settings = files.filter(({ path }) => !dirname(path).endsWith("/hooks"));
  const allOff = setting(settings, "disableAllHooks")?.value === true;
  const namesFor = (handler: FileHandler): string[] => [
    call.tool,
    (isClaudeStyle(handler) && IN_CLAUDE_CODE.get(call.tool)) || call.tool,
  ];
  return [...policyFiles(session), ...files]
    .flatMap((file) => [...handlersOf(file, "preToolUse"), ...handlersOf(file, "PreToolUse")])
    .filter((handler) => matcherSelects(handler.matcher, namesFor(handler), true))
    .map((handler) => {
      // `args` is ignored, also in Claude Code's settings.
      const { cwd, env, timeout, timeoutSec } = handler.fields;
      const isOff = handler.file.scope !== "managed" && (allOff || handler.file.value.disableAllHooks === true);
      return hookFrom(handler, {
        host: session.host,
        cwd: resolve(root, textOf(cwd) ?? "."),
        env: { COPILOT_CLI: "1", COPILOT_PROJECT_DIR: root, CLAUDE_PROJECT_DIR: root, ...envOf(env) },
        timeoutMs: numberOr(timeoutSec ?? timeout, DEFAULT_SECONDS) * 1000,
        payload: payloadFor(handler, session.cwd, call),
        off: isOff ? common.switchedOff("disableAllHooks", true) : undefined,
        read: (outcome) => read(handler, outcome),
      });
    });
}
