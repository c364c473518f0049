import type { Locks } from "../locks.ts";

export const aiderLocks: Locks = {};
