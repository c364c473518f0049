import { toWindows } from "../../../host/windows-paths.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import type { HookOutcome, HookReading } from "../decision.ts";
import type { Session, ToolCall } from "../session.ts";
import { pooled, setting } from "../shared/config-file.ts";
import { handlersOf } from "../shared/handlers.ts";
import {
  envOf,
  failureOf,
  hookFrom,
  matcherSelects,
  PLACEHOLDER_ID,
  PLACEHOLDER_TIME,
  type ToolHook,
} from "../shared/hooks.ts";
import type { Message } from "../shared/message.ts";
import { common } from "../shared/messages.ts";
import { fieldsIn, numberOr, textOf } from "../shared/payload.ts";
import { says } from "./messages.ts";
import { geminiSetup } from "./settings.ts";

const DEFAULT_MS = 60_000;
const FOLDER_VARIABLES = ["GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"];

/** JSON counts whatever the exit status. Other text refuses the call when the status is 2 or more. */
function read(outcome: HookOutcome): HookReading {
  const said = outcome.timedOut ? "" : outcome.stdout.trim() || outcome.stderr.trim();
  const [printed, failure] = [fieldsIn(said), failureOf(outcome)];
  if (!printed && said && (outcome.status ?? 0) >= 2)
    return outcome.status === 2 ? { answer: "deny", reason: said } : { answer: "deny", failure, failsClosed: true };
  const reason = textOf(printed?.reason);
  if (printed?.continue === false || printed?.decision === "deny" || printed?.decision === "block")
    return { answer: "deny", reason };
  return printed?.decision === "ask" ? { answer: "ask", reason } : { failure };
}

export function geminiHooks(session: Session, { tool, input }: ToolCall): ToolHook[] {
  const { cwd } = session;
  const { settings, isTrusted } = geminiSetup(session);
  const disabled = pooled(settings, "hooksConfig", "disabled").map(({ text }) => text);
  const offFor = (name: unknown): Message | undefined => {
    if (!isTrusted) return says.hookUntrusted;
    if (setting(settings, "hooksConfig", "enabled")?.value === false)
      return common.switchedOff("hooksConfig.enabled", false);
    return disabled.includes(String(name)) ? says.hookDisabled : undefined;
  };
  const payload = {
    session_id: PLACEHOLDER_ID,
    transcript_path: "",
    cwd,
    hook_event_name: "BeforeTool",
    timestamp: PLACEHOLDER_TIME,
    tool_name: tool,
    tool_input: input,
  };
  const folders = Object.fromEntries(FOLDER_VARIABLES.map((name) => [name, cwd]));
  const fillIn = (command: string): string =>
    command.replace(new RegExp(`\\$(?:${FOLDER_VARIABLES.join("|")})`, "g"), () => quoteWord(toWindows(cwd)));
  return settings
    .flatMap((file) => handlersOf(file, "BeforeTool"))
    .filter(({ matcher }) => matcherSelects(matcher?.trim(), [tool]))
    .map((handler) => {
      const { command, name, timeout, env } = handler.fields;
      const launch = { cwd, env: { ...folders, ...envOf(env) }, timeoutMs: numberOr(timeout, DEFAULT_MS), payload };
      return hookFrom(handler, { ...launch, host: session.host, fillIn, read, off: offFor(name ?? command) });
    });
}
