import { spawnSync } from "node:child_process";
import os from "node:os";
import * as fs from "../../host/machine/fs.ts";
import { join } from "../../host/paths.ts";
import { cleanUpByExit } from "./at-exit.ts";

function removeFolder(path: string): void {
  const remove = (): void => fs.rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  try {
    remove();
  } catch {
    // What ran there may have left a folder that cannot be entered.
    spawnSync("chmod", ["-R", "u+rwx", path]);
    remove();
  }
}

/** Makes a folder and gives its real path. It is removed at the latest when the process ends. */
export function temporaryFolder(): { path: string; remove(): void } {
  const path = fs.realpathSync(fs.mkdtempSync(join(os.tmpdir(), "cerrojo-")));
  return { path, remove: cleanUpByExit(() => removeFolder(path)) };
}
