import { type Host, readText } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { VERSION } from "../../host/version.ts";
import type { Placement } from "../../knowledge/agents/locks.ts";
import { GUARD_PROGRAM } from "../../knowledge/policy/installed-files.ts";

export const guardVersion = (host: Host, root: string): string | undefined =>
  /\bcerrojo (\d+\.\d+\.\d+)/.exec(readText(host, join(root, GUARD_PROGRAM))?.slice(0, 300) ?? "")?.[1];

/** An older guard would lack what the team relies on, and nothing in the diff of a bundle would show it. */
export function refuseDowngrade(host: Host, root: string, wanted: readonly Placement[]): void {
  if (!wanted.some(({ file }) => file === GUARD_PROGRAM)) return;
  const path = join(root, GUARD_PROGRAM);
  const theirs = guardVersion(host, root);
  if (theirs && theirs.localeCompare(VERSION, "en", { numeric: true }) > 0)
    throw new UserError(
      `The guard here is from cerrojo ${theirs}, which is newer than this one, ${VERSION}. Nothing was written. Update cerrojo; to downgrade the guard on purpose, delete ${path} first.`,
    );
}
