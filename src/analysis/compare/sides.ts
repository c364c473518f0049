import type { Session } from "../../knowledge/agents/session.ts";

/** The same thing at the two revisions. */
export interface Sides<T = Session> {
  readonly before: T;
  readonly after: T;
}

export const SIDES: Sides<keyof Sides> = { before: "before", after: "after" };

export const onBoth = <T, R>({ before, after }: Sides<T>, work: (side: T) => R): Sides<R> => ({
  before: work(before),
  after: work(after),
});

export const both = <T>({ before, after }: Sides<readonly T[]>): T[] => [...before, ...after];

/** The items of each side that the other lacks. */
export function unmatched<T>({ before, after }: Sides<readonly T[]>, keyOf: (item: T) => string): Sides<T[]> {
  const without = (items: readonly T[], others: readonly T[]): T[] => {
    const keys = new Set(others.map(keyOf));
    return items.filter((item) => !keys.has(keyOf(item)));
  };
  return { before: without(before, after), after: without(after, before) };
}
