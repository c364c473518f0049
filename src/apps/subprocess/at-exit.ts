import { constants } from "node:os";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const pending = new Set<() => void>();

/** Newest first, so that a process is killed before the folder that it works in is removed. */
function cleanUpAll(): void {
  for (const cleanUp of [...pending].reverse()) cleanUp();
}

/** A command that listens for the signal itself, as `run` does, decides when to exit. */
function exitOnSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
}

function listen(change: "on" | "off"): void {
  process[change]("exit", cleanUpAll);
  for (const signal of ENDING_SIGNALS) process[change](signal, exitOnSignal);
}

/** Runs `cleanUp` once: when the returned function is called, or else when this process ends, also on Ctrl-C. */
export function cleanUpByExit(cleanUp: () => void): () => void {
  const once = (): void => {
    if (!pending.delete(once)) return;
    if (pending.size === 0) listen("off");
    cleanUp();
  };
  if (pending.size === 0) listen("on");
  pending.add(once);
  return once;
}
