import { runInThisContext } from "node:vm";

const SLOT = "cerrojoWork";

/** Undefined when `work` ran out of time. A timer cannot interrupt synchronous code; the watchdog of `vm` can. */
export function withDeadline<T>(milliseconds: number, work: () => T): T | undefined {
  Reflect.set(globalThis, SLOT, work);
  try {
    return runInThisContext(`${SLOT}()`, { timeout: milliseconds, displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  }
}
