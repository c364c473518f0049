import { type Host, readText } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import type { Placement } from "../../knowledge/agents/locks.ts";
import { GUARD_PROGRAM } from "../../knowledge/policy/installed-files.ts";

const stampedVersion = (bundle = ""): string | undefined => /\bcerrojo (\d+\.\d+\.\d+)/.exec(bundle.slice(0, 300))?.[1];

/** An older guard would lack what the team relies on, and nothing in the diff of a bundle would show it. */
export function refuseDowngrade(host: Host, root: string, wanted: readonly Placement[]): void {
  const program = wanted.find(({ file }) => file === GUARD_PROGRAM);
  if (program?.kind !== "file") return;
  const path = join(root, GUARD_PROGRAM);
  const [ours, theirs] = [stampedVersion(program.text), stampedVersion(readText(host, path))];
  if (ours && theirs && theirs.localeCompare(ours, "en", { numeric: true }) > 0)
    throw new UserError(
      `The guard here is from cerrojo ${theirs}, which is newer than this one, ${ours}. Nothing was written. Update cerrojo; to downgrade the guard on purpose, delete ${path} first.`,
    );
}
