import type { Hook, HookLaunch, HookOutcome, HookOutcomes } from "../../knowledge/agents/decision.ts";
import { parseJson, valueAt } from "../../syntax/formats/json.ts";
import { type ProcessOptions, type ProcessRun, runProcess } from "./run-process.ts";

const eventOf = ({ stdin }: HookLaunch): unknown => valueAt(parseJson(stdin).value, ["hook_event_name"]);

/**
 * Asks, runs the hooks that the answer lists, and asks again until none is new: what one hook says can lead to another.
 * Events take turns, since the answers to one decide whether the next comes at all, and with what input.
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
    const [first] = fresh;
    if (!first) return answer;
    const due = fresh.filter(({ launch }) => launch === first.launch || eventOf(launch) === eventOf(first.launch));
    await Promise.all(
      due.map(async ({ id, launch }) => {
        const key = JSON.stringify(launch);
        const run = runs.get(key) ?? runProcess(launch, options);
        runs.set(key, run);
        outcomes.set(id, await run);
      }),
    );
  }
}
