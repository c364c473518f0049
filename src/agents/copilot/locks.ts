import type { Locks } from "../locks.ts";

export const copilotLocks: Locks = {};
