import type { Locks } from "../locks.ts";

export const claudeLocks: Locks = {};
