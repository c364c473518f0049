import type { Hedge } from "./hedges.ts";

/**
 * How much each hedge excuses. `real` is for a close hedge in a line that git shows was written while the thing
 * existed. Such a line cannot be making up an example, and its far hedges count for nothing.
 */
const HEDGE_POINTS: Readonly<Record<Hedge, { close: number; far: number; real: number }>> = {
  gone: { close: -20, far: -8, real: -14 },
  negated: { close: -20, far: -4, real: -14 },
  elsewhere: { close: -20, far: -12, real: -14 },
  optional: { close: -20, far: -7, real: -14 },
  example: { close: -14, far: -7, real: 0 },
  sample: { close: -14, far: -7, real: 0 },
  created: { close: -14, far: -5, real: 0 },
  written: { close: -10, far: -3, real: 0 },
  conditional: { close: -6, far: -4, real: 0 },
  unread: { close: -3, far: -3, real: 0 },
};

/** The points of the weightiest hedge, which are never positive. */
export function pointsOfHedges(hedges: Iterable<readonly [Hedge, "close" | "far"]>, wasReal: boolean): number {
  const points = Array.from(hedges, ([hedge, distance]) => {
    if (!wasReal) return HEDGE_POINTS[hedge][distance];
    return distance === "close" ? HEDGE_POINTS[hedge].real : 0;
  });
  return Math.min(0, ...points);
}
