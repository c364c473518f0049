import { shortPath } from "../../host/paths.ts";
import {
  type ClaudeHandler,
  handlersFor,
  launchesOf,
  meetsCondition,
  readOutcome,
} from "../../knowledge/agents/claude/runtime.ts";
import type { HookLaunch, HookOutcomes, HookReading } from "../../knowledge/agents/decision.ts";
import { guardRegistration } from "../../knowledge/agents/guard-registration.ts";
import type { ToolCall } from "../../knowledge/agents/session.ts";
import { withHooksRun } from "../subprocess/run-hook.ts";
import type { ProcessOptions } from "../subprocess/run-process.ts";
import type { Worker } from "./worker.ts";

export interface Call extends ToolCall {
  readonly id: string;
}

interface HookTrigger {
  /** What matchers are tried on, where that is not a call's tool. */
  readonly subject?: string;
  readonly call?: Call;
  readonly fields?: Readonly<Record<string, unknown>>;
  readonly only?: (handler: ClaudeHandler) => boolean;
  /** The hooks run although the run is over, for no longer than this. */
  readonly graceMs?: number;
}

export type Reading = HookReading & { readonly handler: ClaudeHandler };

/** How hooks are started. The engine's payload has placeholders for the ids, which are replaced with this run's. */
export function hookOptions({ id, run, parent, signal }: Worker, call?: Call): ProcessOptions {
  const ids = {
    ...{ session_id: run.transcript.id, prompt_id: run.transcript.id, transcript_path: run.transcript.path },
    ...{ agent_id: parent && id, tool_use_id: call?.id },
  };
  const wrap = (launch: HookLaunch): HookLaunch => ({
    ...launch,
    // In a worktree too, a hook's script is the project's.
    env: { ...run.keys.withoutKeys(launch.env), CLAUDE_PROJECT_DIR: run.session.cwd },
    stdin: run.keys.redact(`${JSON.stringify({ ...JSON.parse(launch.stdin), ...ids })}\n`),
  });
  return { env: run.keys.env, signal, wrap };
}

/** Reads what the hooks said, passes on their words for the model and the user, and notes a halt. */
export function applyHookResults(
  worker: Worker,
  handlers: readonly ClaudeHandler[],
  outcomes: HookOutcomes,
): Reading[] {
  const readings = handlers.flatMap((handler) => {
    const outcome = outcomes.get(handler.id);
    return outcome && !worker.signal.aborted ? { ...readOutcome(handler, outcome), handler } : [];
  });
  for (const { handler, answer, failure, message, halts } of readings) {
    if (handler.source.kind === "skill" && handler.fields.once === true && !failure && answer !== "deny")
      worker.amendSession({ spentHooks: [...(worker.session.spentHooks ?? []), handler.id] });
    const name = `The ${handler.event} hook at ${shortPath(handler.at.file, worker.session.cwd)}:${handler.at.line}`;
    if (failure) worker.notice(`${name} failed: ${failure}.`);
    if (halts) worker.halted = { ending: "hook", why: `${name} stopped the agent. ${message ?? ""}`.trim() };
    else if (message) worker.notice(message);
  }
  for (const context of new Set(readings.map(({ context }) => context))) if (context) worker.tell(context);
  return readings;
}

/** Why hooks block, if any does. */
export function objection(readings: readonly Reading[]): string | undefined {
  const reasons = readings
    .filter(({ answer }) => answer === "deny")
    .map(
      ({ handler, reason, failure }) =>
        `A ${handler.event} hook blocks this: ${reason ?? failure ?? "it gives no reason"}`,
    );
  return [...new Set(reasons)].join("\n") || undefined;
}

/** Runs the hooks of an event side by side. It does not wait for `async` ones. */
export async function fire(worker: Worker, event: string, trigger: HookTrigger = {}): Promise<Reading[]> {
  const { session } = worker;
  const { call, subject = call?.tool, fields, only, graceMs } = trigger;
  const matching = handlersFor(session, event, subject).filter((handler) => !handler.off && (only?.(handler) ?? true));
  if (matching.length === 0) return [];
  const handlers = matching.filter((handler) => {
    if (handler.type !== "command")
      worker.notice(`A ${event} hook of type ${handler.type} is skipped: only commands are run.`);
    // The run does the guard's work itself.
    if (guardRegistration(session.host, handler.command, session.cwd)) return false;
    return meetsCondition(session, handler, call);
  });
  const options = { ...hookOptions(worker, call), ...(graceMs && { signal: undefined, maxMs: graceMs }) };
  const start = async (some: readonly ClaudeHandler[]): Promise<HookOutcomes> => {
    const { hooks, refused } = launchesOf(session, some, call, fields);
    const { outcomes } = await withHooksRun((known) => ({ hooks, outcomes: known }), options);
    return new Map([...outcomes, ...refused]);
  };
  void start(handlers.filter(({ async }) => async));
  return applyHookResults(worker, handlers, await start(handlers.filter(({ async }) => !async)));
}
