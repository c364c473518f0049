import type { Locks } from "../locks.ts";

export const codexLocks: Locks = {};
