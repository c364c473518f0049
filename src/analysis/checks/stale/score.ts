import type { Hedge } from "./hedges.ts";

// Most names that an instruction has and the repository lacks are no mistake: they are examples, files to come, or
// another project's. So each piece of evidence has points, for or against, and their sum decides.

const WARNING_FROM = 10;
const SUGGESTION_FROM = 6;

/** A piece of evidence: its points, and whether a case has it. */
export type Sign<Case> = readonly [points: number, applies: (of: Case) => unknown];

export const pointsOf = <Case>(signs: readonly Sign<Case>[], of: Case): number =>
  signs.reduce((sum, [points, applies]) => sum + (applies(of) ? points : 0), 0);

/** Undefined when the points are too few to say anything. */
export function severityOf(points: number): "warning" | "info" | undefined {
  if (points >= WARNING_FROM) return "warning";
  return points >= SUGGESTION_FROM ? "info" : undefined;
}

/**
 * Skills and the notes of a subfolder are often borrowed, vendored or about other projects: under two in three of their
 * findings were worth mending. There, circumstantial evidence adds up to a suggestion at most, and a warning takes proof.
 * `inOwnPage` lifts the cap, for a page that is known to be about this project.
 */
export const cappedUnlessProven = (points: number, of: { inOwnPage: boolean; isProven: boolean }): number =>
  of.inOwnPage || of.isProven ? points : Math.min(points, WARNING_FROM - 1);

/**
 * `real` is for a close hedge in a line that git shows was written while the thing existed. Such a line cannot be
 * making up an example, and its far hedges count for nothing.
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
