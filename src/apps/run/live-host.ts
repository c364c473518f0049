import type { Host } from "../../host/host.ts";
import { diskHost } from "../../host/machine/disk.ts";

/** One host for a whole run, so that what the engine has worked out stays. Only git's answers are dropped. */
export function liveHost(env: Host["env"]): { host: Host; forgetGit(): void } {
  let current = diskHost({ env });
  return {
    host: { ...current, repository: (path) => current.repository(path) },
    forgetGit() {
      current = diskHost({ env });
    },
  };
}
