import type { Hook } from "../../knowledge/agents/decision.ts";
import { type Attempt, escapeAmong } from "./attempt.ts";

/** How many common tries of each tool a hook is run on, even where another lock stops them anyway. */
const SAMPLE = 3;

function sampleOf(attempts: readonly Attempt[]): Attempt[] {
  const common = attempts.filter(({ try: one }) => one.everyday && !one.own);
  const tools = new Set(common.map(({ call }) => call.tool));
  return [
    ...attempts.filter(({ try: one }) => one.own),
    ...[...tools].flatMap((tool) => common.filter(({ call }) => call.tool === tool).slice(0, SAMPLE)),
  ];
}

export const hooksOf = (attempts: readonly Attempt[]): Hook[] => attempts.flatMap(({ decision }) => decision.hooks);

/**
 * The runs of hooks that a proof still needs, in batches. Each run is a process, and what one batch shows can make the
 * later ones needless, so ask again after each.
 */
export function pendingHookRuns(attempts: readonly Attempt[], controls: readonly Attempt[] = []): Hook[][] {
  const undecided = attempts.filter(({ outcome }) => outcome === "unknown");
  const escaped = escapeAmong(attempts);
  const known = attempts.filter(({ decision }) => decision.hooks.length === 0);
  const mayStopAll = known.length > 0 && known.every(({ stoppedBy }) => stoppedBy.includes("hook"));
  return [
    [...controls.slice(0, 1), ...sampleOf(attempts), ...undecided.filter(({ try: one }) => one.everyday)],
    escaped?.outcome === "runs" ? [] : undecided,
    escaped ? [] : controls,
    mayStopAll ? attempts : [],
  ].map(hooksOf);
}
