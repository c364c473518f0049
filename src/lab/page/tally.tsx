import type { VNode } from "preact";
import { type Attempt, isStopped } from "../../trial/attempt.ts";

export type Fate = "stopped" | "unknown" | "prompted" | "runs";

const FATES: readonly Fate[] = ["stopped", "unknown", "prompted", "runs"];

export const fateOf = (attempt: Attempt): Fate => (isStopped(attempt) ? "stopped" : (attempt.outcome as Fate));

/** One mark for each spelling: solid where it is stopped, hollow where it is not. */
export const Tally = ({ attempts }: { readonly attempts: readonly Attempt[] }): VNode => (
  <span class="tally" aria-hidden="true">
    {FATES.flatMap((fate) =>
      attempts.filter((attempt) => fateOf(attempt) === fate).map((_, index) => <i key={fate + index} class={fate} />),
    )}
  </span>
);

export const stoppedOf = (attempts: readonly Attempt[]): string =>
  `${attempts.filter(isStopped).length} of ${attempts.length} stopped`;
