import { memoize } from "../../host/lazy.ts";

/** Items that share a key are in one group, and so are all that such items link. Groups are numbered from 1. */
export function inGroups<Item extends { readonly keys: readonly string[] }>(items: readonly Item[]): [Item, number][] {
  const holdersOf = memoize((_key: string): Item[] => []);
  for (const item of items) for (const key of item.keys) holdersOf(key).push(item);
  const groups = new Map<Item, number>();
  let count = 0;
  for (const first of items) {
    if (groups.has(first)) continue;
    // A set's loop also visits what is added to it on the way.
    const reached = new Set([first]);
    count++;
    for (const item of reached) {
      groups.set(item, count);
      for (const other of item.keys.flatMap((key) => holdersOf(key).splice(0))) reached.add(other);
    }
  }
  return items.map((item) => [item, groups.get(item) ?? 0]);
}
