import { createHash } from "node:crypto";

/** Ordered by a hash of `keyOf`, which holds the seed, so that an item keeps its rank when others come or go. */
export function shuffled(items, keyOf) {
  const rank = (item) => createHash("sha256").update(keyOf(item).join()).digest("hex");
  return items.toSorted((a, b) => rank(a).localeCompare(rank(b)));
}
