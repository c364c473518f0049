import type { Host } from "../host/host.ts";
import type { Action } from "./action.ts";
import type { Effect } from "./effect.ts";

/** What `actions`, taken in order from `cwd`, would do. Runs nothing. */
export function effectsOf(_host: Host, _cwd: string, actions: readonly Action[]): Effect[] {
  return actions.flatMap((action) => (action.kind === "tool" ? [{ ...action, chain: [] }] : []));
}
