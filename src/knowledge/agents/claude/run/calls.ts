import type { Hook, HookOutcome } from "../../decision.ts";
import type { Session, ToolCall } from "../../session.ts";
import type { Fields } from "../../shared/payload.ts";
import { conditionHolds } from "../decide/hook-round.ts";
import { setupOf } from "../decide/index.ts";
import { pathOf, toolRulings } from "../decide/tool-rulings.ts";
import type { ClaudeHandler } from "../hooks/handlers.ts";
import { hookOf, hookPayload, refusedLaunch, toolFields } from "../hooks/launch.ts";

export const modeOf = (session: Session): string => setupOf(session).mode;

/** The file or folder that a call of a file tool is about. */
export const pathOfCall = (session: Session, call: ToolCall): string | undefined => pathOf(setupOf(session), call);

/** What the permission rules say of a call, hooks and the mode aside. */
export const rulingsOn = (session: Session, call: ToolCall) => toolRulings(setupOf(session), call);

export const meetsCondition = (session: Session, handler: ClaudeHandler, call: ToolCall | undefined): boolean =>
  !handler.if || (call !== undefined && conditionHolds(setupOf(session), handler.if, call));

/** The hooks to start for some handlers, and the outcomes of those that the client would not start. */
export function launchesOf(session: Session, handlers: readonly ClaudeHandler[], call?: ToolCall, fields?: Fields) {
  const [hooks, refused] = [[] as Hook[], new Map<string, HookOutcome>()];
  const given = { permission_mode: modeOf(session), ...(call && toolFields(call)), ...fields };
  for (const handler of handlers) {
    const outcome = refusedLaunch(handler);
    if (outcome) refused.set(handler.id, outcome);
    else hooks.push(hookOf(session, handler, hookPayload(session, handler.event, given)));
  }
  return { hooks, refused };
}
