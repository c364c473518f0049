import { spawnSync } from "node:child_process";
import os from "node:os";
import process from "node:process";
import * as fs from "../../host/machine/fs.ts";
import { join } from "../../host/paths.ts";
import { ENDING_SIGNALS } from "./run-process.ts";

const made = new Set<string>();

export function removeFolder(top: string): void {
  const remove = (): void => fs.rmSync(top, { recursive: true, force: true, maxRetries: 5 });
  try {
    remove();
  } catch {
    // What ran there may have left a folder that cannot be entered.
    spawnSync("chmod", ["-R", "u+rwx", top]);
    remove();
  }
  made.delete(top);
  if (made.size === 0) listen("off");
}

function removeAll(): void {
  for (const top of made) removeFolder(top);
}

/** Exits on the next tick, so that the processes which use the folder are killed first. */
function exitOnSignal(signal: NodeJS.Signals): void {
  setImmediate(() => process.exit(128 + os.constants.signals[signal]));
}

function listen(change: "on" | "off"): void {
  process[change]("exit", removeAll);
  for (const signal of ENDING_SIGNALS) process[change](signal, exitOnSignal);
}

/** Makes a folder and returns its real path. The folder is removed when the process ends, also on Ctrl-C. */
export function temporaryFolder(): string {
  if (made.size === 0) listen("on");
  const top = fs.realpathSync(fs.mkdtempSync(join(os.tmpdir(), "cerrojo-")));
  made.add(top);
  return top;
}
