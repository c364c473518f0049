import type { Host } from "../../host/host.ts";
import { fromSystem } from "../../host/machine/fs.ts";
import { basename, resolve } from "../../host/paths.ts";
import { GUARD_FOLDER } from "../../knowledge/policy/installed-files.ts";

/** The copy of the guard that is running. */
export interface GuardCopy {
  /** The folder that the hook names. The spare copy answers for that folder too. */
  readonly folder: string;
  readonly hash: string;
}

/** The project that committed this copy. Undefined for the one in HOME, and for an installed cerrojo. */
export function projectOf(host: Host, { folder }: GuardCopy): string | undefined {
  if (basename(fromSystem(folder)) !== GUARD_FOLDER) return undefined;
  const project = host.realPath(resolve(folder, ".."));
  return project === host.realPath(host.home ?? "/") ? undefined : project;
}
