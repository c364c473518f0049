import type { HookState } from "../../cause.ts";
import type { Hook, HookOutcomes, Step } from "../../decision.ts";
import type { ToolCall } from "../../session.ts";
import { firmest, type HookStep, hookStep } from "../../shared/decision.ts";
import type { ClaudeHandler } from "../hooks/handlers.ts";
import { hookOf, hookPayload, refusedLaunch, toolFields } from "../hooks/launch.ts";
import { readOutcome } from "../hooks/outcome.ts";
import { handlersFor } from "../hooks/session-hooks.ts";
import { anchorPattern, patternCovers } from "../permissions/paths.ts";
import { namesTool, parseRule } from "../permissions/rule.ts";
import { commandMatches } from "../permissions/wildcard.ts";
import { isOlderClient } from "../versions.ts";
import { readLine } from "./bash/line.ts";
import { afterXargs, withWrapped } from "./bash/wrappers.ts";
import type { Setup } from "./ruling.ts";
import { pathOf, textInput } from "./tool-rulings.ts";

/** The answers of one event's hooks to a call. */
export interface HookRound {
  readonly hooks: readonly Hook[];
  readonly steps: readonly Step[];
  /** The hook with the strictest answer. */
  readonly firmest?: HookStep;
  readonly isRefusedByManaged: boolean;
  readonly updatedInput?: ToolCall["input"];
  /** A hook that could answer was not run. */
  readonly isOpen: boolean;
}

/** Whether a handler's `if` lets it see the call. */
export function conditionHolds(setup: Setup, condition: string, call: ToolCall): boolean {
  const rule = parseRule(condition, "allow");
  const { tool, pattern } = rule;
  if (!namesTool(tool, call.tool)) return false;
  if (pattern === undefined) return true;
  const path = pathOf(setup, call);
  if (path !== undefined) return patternCovers(anchorPattern(setup.session, rule, "project"), path);
  if (tool !== "Bash") return false;
  const { parts, opaque, knowsPrograms } = readLine(textInput(call, "command") ?? "", setup.session);
  const commands = parts.flatMap((part) => (isOlderClient(setup.session) ? [part.words] : withWrapped(part)));
  const texts = commands.flatMap((words) => afterXargs(words.map(({ value }) => value).join(" ")));
  // Where the client cannot tell whether the pattern matches, it runs the hook.
  const namesOnlyProgram = /^[^\s*:]+[ :]?\*$/.test(pattern);
  const cannotTell = opaque !== undefined && !(knowsPrograms && namesOnlyProgram);
  return cannotTell || texts.some((text) => commandMatches(pattern, text));
}

export function hookRound(setup: Setup, event: string, call: ToolCall, outcomes?: HookOutcomes): HookRound {
  const { session, mode } = setup;
  const payload = hookPayload(session, event, { permission_mode: mode, ...toolFields(call) });
  const hooks: Hook[] = [];
  const stateOf = (handler: ClaudeHandler): HookState => {
    if (handler.off) return { state: "off", why: handler.off.why };
    if (handler.if && !conditionHolds(setup, handler.if, call)) return { state: "skipped", condition: handler.if };
    if (handler.async) return { state: "background" };
    const refused = refusedLaunch(handler);
    if (!refused) hooks.push(hookOf(session, handler, payload));
    const outcome = refused ?? outcomes?.get(handler.id);
    return outcome
      ? { state: "ran", status: outcome.status, reading: readOutcome(handler, outcome) }
      : { state: "not-run" };
  };
  const handlers = handlersFor(session, event, call.tool);
  const steps = handlers.map((handler) => hookStep(handler, stateOf(handler)));
  return {
    hooks,
    steps,
    firmest: firmest(steps),
    isRefusedByManaged: handlers.some(
      ({ source }, index) => source.scope === "managed" && steps[index]?.answer === "deny",
    ),
    isOpen: steps.some(({ cause }) => cause.state === "not-run"),
    updatedInput: steps
      .map(({ cause }) => (cause.state === "ran" ? cause.reading.updatedInput : undefined))
      .findLast(Boolean),
  };
}
