import type { Host } from "../../host/host.ts";
import { diskHost } from "../../host/machine/disk.ts";

/** One host for the whole run, so that the engine's caches stay valid. `forgetGit` clears only git's results. */
export function liveHost(env: Host["env"]): { host: Host; forgetGit(): void } {
  let current = diskHost({ env });
  return {
    host: { ...current, repository: (path) => current.repository(path) },
    forgetGit() {
      current = diskHost({ env });
    },
  };
}
