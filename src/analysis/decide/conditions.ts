import type { FileEdit } from "../../host/file-edit.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Hook, HookOutcome } from "../../knowledge/agents/decision.ts";
import { guardRegistration } from "../../knowledge/agents/guard-registration.ts";
import type { Session, ToolCall } from "../../knowledge/agents/session.ts";
import type { Policy } from "../../knowledge/policy/policy.ts";
import { type CallDecision, decideCall } from "./decide-call.ts";

/** The circumstances of a call: as configured, or after drills. */
export interface Conditions {
  readonly session: Session;
  /** What drills have changed. The session's host shows it already; an app that runs hooks must repeat it. */
  readonly edits?: readonly FileEdit[];
  /** A program that hooks do not find. */
  readonly without?: string;
  /** What a hook, or the guard, does in place of its work. */
  readonly fault?: (hook: Hook, isGuard: boolean) => HookOutcome | undefined;
}

/** What an app saw when it ran the hook. Undefined for one that was not run. */
export type HookResults = (hook: Hook, conditions: Conditions) => HookOutcome | undefined;

export const NO_OBJECTION: HookOutcome = { status: 0, stdout: "", stderr: "" };

export const isGuardHook = ({ host, cwd }: Session, { command, launch }: Hook): boolean =>
  guardRegistration(host, command, launch?.cwd ?? cwd) !== undefined;

interface UnderOptions {
  readonly policy?: Policy;
  readonly results?: HookResults;
  /** Whether verdicts may be cached. Pass false if the host's files change. */
  readonly inBulk?: boolean;
}

/** `decideCall` under these conditions. `hooks` is left with those that have no outcome. */
export function decideUnder(
  agent: Agent,
  conditions: Conditions,
  call: ToolCall,
  { policy, results, inBulk = true }: UnderOptions = {},
): CallDecision {
  const { session, fault } = conditions;
  const guards = fault ? agent.decide(session, call).hooks.filter((hook) => isGuardHook(session, hook)) : [];
  const outcomes = new Map<string, HookOutcome>();
  function record(hook: Hook, outcome: HookOutcome | undefined): boolean {
    if (outcome) outcomes.set(hook.id, outcome);
    return outcome !== undefined;
  }
  const isGuardDown = guards.filter((hook) => record(hook, fault?.(hook, true))).length > 0;
  for (;;) {
    const decision: CallDecision = isGuardDown
      ? { ...agent.decide(session, call, outcomes), guard: "broken", sandboxStops: [] }
      : decideCall(agent, session, call, { outcomes, policy, inBulk });
    const hooks = decision.hooks.filter(({ id }) => !outcomes.has(id));
    // What one hook answers can lead to another.
    const answered = hooks.filter((hook) => record(hook, fault?.(hook, false) ?? results?.(hook, conditions)));
    if (answered.length === 0) return { ...decision, hooks };
  }
}
