import type * as entries from "./entries.ts";

export type Entries = typeof entries;

interface BuildFacts {
  /** The sha256 of each bundle, the hook's first. That of `guard.cjs` comes last, and is taken with itself left out. */
  readonly hashes: Readonly<Record<string, string>>;
  /** The number of each bundle's first unit, and then the count of all units. */
  readonly firstUnits: readonly number[];
  /** The number of each entry's unit. */
  readonly entries: Readonly<Record<keyof Entries, number>>;
}

/** Set by `scripts/build-guard.mjs`. */
declare const GUARD_BUILD: BuildFacts;

export const BUILD = GUARD_BUILD;
/** Names this build of the guard, since `guard.cjs` pins all the other files. */
export const GUARD_HASH = BUILD.hashes["guard.cjs"] ?? "";
