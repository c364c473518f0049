import type { Hook, HookOutcome, HookOutcomes } from "../agents/decision.ts";
import { type ProcessOptions, type ProcessRun, runProcess } from "./run-process.ts";

/**
 * Asks, runs the hooks that the answer lists, and asks again until none is new: what one hook says can lead to another.
 * Hooks that start the same process run once, as in the clients.
 */
export async function withHooksRun<T extends { readonly hooks: readonly Hook[] }>(
  ask: (outcomes: HookOutcomes) => T,
  options: ProcessOptions = {},
): Promise<T> {
  const outcomes = new Map<string, HookOutcome>();
  const runs = new Map<string, Promise<ProcessRun>>();
  for (;;) {
    const answer = ask(outcomes);
    const fresh = answer.hooks.flatMap(({ id, launch }) => (launch && !outcomes.has(id) ? { id, launch } : []));
    if (fresh.length === 0) return answer;
    await Promise.all(
      fresh.map(async ({ id, launch }) => {
        const key = JSON.stringify(launch);
        const run = runs.get(key) ?? runProcess(launch, options);
        runs.set(key, run);
        outcomes.set(id, await run);
      }),
    );
  }
}
