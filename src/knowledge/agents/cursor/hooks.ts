import { memoize } from "../../../host/lazy.ts";
import { dirname, join } from "../../../host/paths.ts";
import { folderOn, type SystemFolder } from "../../../host/system-folder.ts";
import type { HookOutcome, HookReading } from "../decision.ts";
import type { Session, ToolCall } from "../session.ts";
import { below, type ConfigFile, type ConfigFormat, json, readConfig } from "../shared/config-file.ts";
import { asAnswer } from "../shared/decision.ts";
import { type FileHandler, handlersOf } from "../shared/handlers.ts";
import { failureOf, hookFrom, matcherSelects, PLACEHOLDER_ID, type ToolHook } from "../shared/hooks.ts";
import { type Fields, fieldsIn, numberOr, textOf } from "../shared/payload.ts";
import { words } from "../shared/words.ts";
import { says } from "./messages.ts";

/** Where an organisation's files are. */
export const MANAGED: SystemFolder = {
  linux: "/etc/cursor",
  macos: "/Library/Application Support/Cursor",
  windows: "/C:/ProgramData/Cursor",
};

const DEFAULT_SECONDS = 60;

/** Cursor was not run, so a file counts as broken only where the most lenient parser fails. */
export const LENIENT = json({ comments: true, trailingCommas: true, byteOrderMark: true });

const HOOKS: ConfigFormat = {
  parse: LENIENT,
  ifBroken: "runs none of its hooks",
  strayKeys: [[["permissions"], "Move it to .cursor/cli.json."]],
  // From its documentation.
  hooks: {
    events: words(`sessionStart sessionEnd preToolUse postToolUse postToolUseFailure subagentStart subagentStop
      beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit
      beforeSubmitPrompt preCompact stop afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit
      workspaceOpen`),
    types: ["command", "prompt"],
    needsType: false,
    commandKeys: ["command"],
    layout: "flat",
    ifBadHandler: "cannot run this hook",
    ifNoList: "cannot run these hooks",
  },
};

export const cursorHookFiles = memoize(({ host, cwd, managedDir, untrusted }: Session): readonly ConfigFile[] => [
  ...readConfig(host, join(managedDir ?? folderOn(host, MANAGED), "hooks.json"), "managed", HOOKS),
  ...(untrusted ? [] : readConfig(host, join(cwd, ".cursor/hooks.json"), "project", HOOKS)),
  ...readConfig(host, below(host.home, ".cursor/hooks.json"), "user", HOOKS),
]);

function read({ fields, path }: FileHandler, outcome: HookOutcome): HookReading {
  if (outcome.status === 2) return { answer: "deny", reason: outcome.stderr };
  const printed = fieldsIn(outcome.stdout);
  const isOffSchema = outcome.stdout.trim() !== "" && asAnswer(printed?.permission) === undefined;
  if (outcome.status === 0 && isOffSchema)
    return { failure: says.hookAnswerInvalid, answer: "deny", failsClosed: true };
  const failure = failureOf(outcome) ?? (printed ? undefined : says.hookSilent);
  if (failure) return fields.failClosed === true ? { failure, answer: "deny", failsClosed: true } : { failure };
  const answer = asAnswer(printed?.permission);
  const counts = answer === "deny" || (answer === "ask" && path[0] !== "preToolUse");
  return counts ? { answer, reason: textOf(printed?.user_message) } : {};
}

/** The events that a call raises: each with what its matcher is tested against, and its own fields. */
function eventsOf({ tool, input }: ToolCall, cwd: string): [event: string, subject: string, fields: Fields][] {
  const events: ReturnType<typeof eventsOf> = [["preToolUse", tool, { tool_name: tool, tool_input: input, cwd }]];
  const mcpTool = tool.replace(/^MCP:/, "");
  if (tool === "Shell") events.push(["beforeShellExecution", String(input.command), { command: input.command, cwd }]);
  if (tool === "Read") events.push(["beforeReadFile", tool, { file_path: input.file_path, content: "" }]);
  if (mcpTool !== tool)
    events.push(["beforeMCPExecution", mcpTool, { tool_name: mcpTool, tool_input: JSON.stringify(input) }]);
  return events;
}

export function cursorHooks(session: Session, call: ToolCall): ToolHook[] {
  const { cwd } = session;
  const common = { conversation_id: PLACEHOLDER_ID, cursor_version: "unknown", workspace_roots: [cwd] };
  return eventsOf(call, cwd).flatMap(([event, subject, fields]) =>
    cursorHookFiles(session)
      .flatMap((file) => handlersOf(file, event))
      .filter(({ matcher }) => matcherSelects(matcher, [subject]))
      .map((handler) =>
        hookFrom(handler, {
          host: session.host,
          cwd: handler.file.scope === "project" ? cwd : dirname(handler.file.path),
          env: { CURSOR_PROJECT_DIR: cwd, CLAUDE_PROJECT_DIR: cwd },
          timeoutMs: numberOr(handler.fields.timeout, DEFAULT_SECONDS) * 1000,
          payload: { ...common, hook_event_name: event, ...fields },
          read: (outcome) => read(handler, outcome),
        }),
      ),
  );
}
