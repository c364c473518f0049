import type { Locks } from "../locks.ts";

export const geminiLocks: Locks = {};
