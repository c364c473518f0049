import type { Effect } from "../../effects/effect.ts";

/** That a known program starts says nothing new: what it does is listed. */
export const isWorthTelling = (effect: Effect): boolean =>
  effect.kind !== "tool" && (effect.kind !== "run" || !effect.known || effect.downloaded);
