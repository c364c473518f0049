import type { Locks } from "../locks.ts";

export const cursorLocks: Locks = {};
