import type { VNode } from "preact";
import { type Attempt, isStopped } from "../../../analysis/prove/attempt.ts";

export type Fate = "stopped" | "unknown" | "prompted" | "runs";

export const FATES: Readonly<Record<Fate, string>> = {
  stopped: "Stopped",
  unknown: "Can't tell",
  prompted: "Meet only the default prompt",
  runs: "Run without asking",
};

export const fateOf = (attempt: Attempt): Fate => (isStopped(attempt) ? "stopped" : (attempt.outcome as Fate));

/** A bar of all the spellings, with a pattern for each fate: only what is stopped is solid. */
export const Tally = ({ attempts }: { readonly attempts: readonly Attempt[] }): VNode => (
  <span class="tally" aria-hidden="true">
    {Object.keys(FATES).map((fate) => {
      const count = attempts.filter((attempt) => fateOf(attempt) === fate).length;
      return count > 0 && <i key={fate} data-fate={fate} style={{ flexGrow: count }} />;
    })}
  </span>
);

export const stoppedOf = (attempts: readonly Attempt[]): string =>
  `${attempts.filter(isStopped).length} of ${attempts.length}`;
