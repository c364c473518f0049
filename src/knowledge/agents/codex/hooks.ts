import { memoize } from "../../../host/lazy.ts";
import { join, resolve } from "../../../host/paths.ts";
import { valueAt } from "../../../syntax/formats/json.ts";
import type { HookOutcome, HookReading } from "../decision.ts";
import type { Session, ToolCall } from "../session.ts";
import { type ConfigFile, type ConfigFormat, json, readConfig, setting } from "../shared/config-file.ts";
import { type FileHandler, handlersOf } from "../shared/handlers.ts";
import { failureOf, hookFrom, matcherSelects, PLACEHOLDER_ID, type ToolHook } from "../shared/hooks.ts";
import { common } from "../shared/messages.ts";
import { fieldsIn, numberOr, textOf } from "../shared/payload.ts";
import { codexSetup, hookDialect } from "./config.ts";
import { says } from "./messages.ts";

const DEFAULT_SECONDS = 600;

const HOOKS: ConfigFormat = {
  parse(text) {
    const parsed = json()(text);
    const stray = Object.keys(Object(parsed.value)).find((key) => key !== "hooks" && key !== "description");
    if (parsed.error || stray === undefined) return parsed;
    return { ...parsed, error: { line: parsed.lineOf([stray]), cause: `the key "${stray}", which Codex rejects` } };
  },
  ifBroken: "runs none of its hooks",
  hooks: hookDialect("runs none of this file's hooks"),
};

export const hookFiles = memoize((session: Session): readonly ConfigFile[] =>
  codexSetup(session).layers.flatMap(([folder, scope]) =>
    readConfig(session.host, join(folder, "hooks.json"), scope, HOOKS),
  ),
);

/** A refusal counts only with a reason. No other answer does anything. */
function read(outcome: HookOutcome): HookReading {
  if (outcome.status === 2 && outcome.stderr.trim()) return { answer: "deny", reason: outcome.stderr };
  const failure = failureOf(outcome);
  if (failure) return { failure: outcome.status === 2 ? says.hookGaveNoReason : failure };
  const printed = fieldsIn(outcome.stdout) ?? {};
  const specific = (key: string): string | undefined => textOf(valueAt(printed, ["hookSpecificOutput", key]));
  const answer = specific("permissionDecision") ?? printed.decision;
  const reason = specific("permissionDecisionReason") ?? textOf(printed.reason);
  if (reason?.trim() && (specific("permissionDecision") === "deny" || answer === "block"))
    return { answer: "deny", reason };
  return answer === undefined || answer === "allow" ? {} : { failure: says.hookAnswerIgnored(answer) };
}

function asHooksSeeIt({ tool, input }: ToolCall): ToolCall {
  if (tool === "exec_command") return { tool: "Bash", input: { command: input.cmd } };
  return tool === "apply_patch" ? { tool, input: { command: input.command ?? input.input } } : { tool, input };
}

/** Codex keeps a hash of each hook that its user has trusted. That the hook has changed since is not seen here. */
function standing(session: Session, { file, path, fields }: FileHandler): Pick<ToolHook, "off" | "doubt"> {
  const { config, user } = codexSetup(session);
  if (setting(config, "features", "hooks")?.value === false)
    return { off: common.switchedOff("features.hooks", false) };
  if (fields.async === true) return { off: says.hookAsync };
  if (file.scope === "managed" || user === undefined) return {};
  const own = config.filter(({ scope }) => scope === "user");
  const state = ["hooks", "state", [file.path, "pre_tool_use", ...path.slice(1)].join(":")];
  if (setting(own, ...state, "enabled")?.value === false) return { off: says.hookDisabled };
  if (session.hooksTrusted || setting(own, ...state, "trusted_hash")) return {};
  return { doubt: says.hookUntrusted };
}

export function codexHooks(session: Session, call: ToolCall, neverAsks: boolean): ToolHook[] {
  const { tool, input } = asHooksSeeIt(call);
  const names = tool === "apply_patch" ? [tool, "Edit", "Write"] : [tool];
  const payload = {
    session_id: PLACEHOLDER_ID,
    turn_id: PLACEHOLDER_ID,
    transcript_path: null,
    cwd: resolve(session.cwd, textOf(call.input.workdir) ?? "."),
    hook_event_name: "PreToolUse",
    model: "unknown",
    permission_mode: neverAsks ? "bypassPermissions" : "default",
    tool_name: tool,
    tool_input: input,
    tool_use_id: "call_0",
  };
  return [...codexSetup(session).config, ...hookFiles(session)]
    .flatMap((file) => handlersOf(file, "PreToolUse"))
    .filter(({ matcher }) => matcherSelects(matcher, names, /^[\w|]+$/.test(matcher ?? "")))
    .map((handler) => {
      const timeoutMs = numberOr(handler.fields.timeout, DEFAULT_SECONDS) * 1000;
      return hookFrom(handler, {
        host: session.host,
        cwd: session.cwd,
        env: {},
        timeoutMs,
        payload,
        read,
        ...standing(session, handler),
      });
    });
}
