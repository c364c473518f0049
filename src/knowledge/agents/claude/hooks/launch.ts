import { join } from "../../../../host/paths.ts";
import type { Hook, HookLaunch, HookOutcome } from "../../decision.ts";
import type { Session, ToolCall } from "../../session.ts";
import { dashed } from "../../shared/folder-names.ts";
import { envOf, PLACEHOLDER_ID } from "../../shared/hooks.ts";
import { settingValues } from "../settings/files.ts";
import { userFolder } from "../settings/folders.ts";
import { commandLineOf } from "./config.ts";
import type { ClaudeHandler } from "./handlers.ts";

const DEFAULT_TIMEOUT_SECONDS = 600;

type HookPayload = Readonly<Record<string, unknown>>;

/** What every event sends on stdin. `fields` holds the event's own, and may replace the placeholder ids. */
export function hookPayload(session: Session, event: string, fields: HookPayload): HookPayload {
  const transcripts = join(userFolder(session) ?? "/", "projects", dashed(session.cwd));
  return {
    session_id: PLACEHOLDER_ID,
    transcript_path: join(transcripts, `${PLACEHOLDER_ID}.jsonl`),
    cwd: session.cwd,
    prompt_id: PLACEHOLDER_ID,
    permission_mode: session.mode ?? "default",
    ...(session.subagent && { agent_id: PLACEHOLDER_ID, agent_type: session.subagent }),
    hook_event_name: event,
    ...fields,
  };
}

export const toolFields = ({ tool, input }: ToolCall): HookPayload => ({
  tool_name: tool,
  tool_input: input,
  tool_use_id: "toolu_0",
});

/** The variables that `env` in the settings gives to every process. */
export function settingsEnvironment(session: Session): Record<string, string> {
  const scopes = session.ownRuntime && session.untrusted ? (["managed", "user"] as const) : undefined;
  return Object.fromEntries(
    settingValues(session, ["env"], scopes)
      .toReversed()
      .flatMap(({ value }) => Object.entries(envOf(value))),
  );
}

function launchOf(session: Session, handler: ClaudeHandler, payload: HookPayload): HookLaunch {
  const { pluginRoot } = handler.source;
  const folders: Record<string, string> = {
    CLAUDE_PROJECT_DIR: session.cwd,
    ...(pluginRoot && { CLAUDE_PLUGIN_ROOT: pluginRoot }),
  };
  const filledIn = (text: string): string =>
    text.replace(/\$\{(CLAUDE_\w+)\}/g, (whole, name: string) => folders[name] ?? whole);
  const shell = handler.fields.shell === "powershell" ? ["pwsh", "-Command"] : ["/bin/sh", "-c"];
  return {
    argv: handler.args ? [handler.command, ...handler.args].map(filledIn) : [...shell, handler.command],
    cwd: session.cwd,
    env: { ...settingsEnvironment(session), CLAUDECODE: "1", ...folders },
    stdin: `${JSON.stringify(payload)}\n`,
    timeoutMs: (handler.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
  };
}

/** The outcome of a handler that the client will not even start. */
export const refusedLaunch = ({ command, source }: ClaudeHandler): HookOutcome | undefined =>
  !source.pluginRoot && command.includes("${CLAUDE_PLUGIN_ROOT}")
    ? { status: null, stdout: "", stderr: "Only a plugin's hook may use ${CLAUDE_PLUGIN_ROOT}." }
    : undefined;

/** A handler, ready for an app to run. */
export const hookOf = (session: Session, handler: ClaudeHandler, payload: HookPayload): Hook => ({
  id: handler.id,
  at: handler.at,
  command: commandLineOf(handler),
  launch: handler.type === "command" ? launchOf(session, handler, payload) : undefined,
});
