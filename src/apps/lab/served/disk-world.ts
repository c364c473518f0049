import { confinedHost } from "../../../host/confined.ts";
import type { Host } from "../../../host/host.ts";
import { isInside } from "../../../host/paths.ts";
import { agents } from "../../../knowledge/agents/all.ts";
import { settingsSought } from "../capture/needed.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { World } from "../snapshot/world.ts";

/** The disk without the user's and the organisation's agent settings, which the rest of the page leaves out too. */
function withoutOwnSettings(disk: Host, { root, commonDir, cwd, home, managedDir }: Snapshot): Host {
  const env = Object.fromEntries(
    Object.entries(disk.env).filter(([name]) => !agents.some(({ variables }) => variables?.test(name))),
  );
  const sought = settingsSought({ host: { ...confinedHost(disk, root), home, env }, cwd, managedDir });
  const hidden = new Set(sought.filter((path) => !isInside(root, path) && !isInside(commonDir, path)));
  return {
    ...{ ...disk, home, env },
    stat: (path) => (hidden.has(path) && disk.stat(path)?.kind === "file" ? undefined : disk.stat(path)),
    read: (path) => (hidden.has(path) ? { problem: "missing" } : disk.read(path)),
    list: (folder) => (hidden.has(folder) ? [] : disk.list(folder)),
  };
}

export const diskWorld = (disk: Host, snapshot: Snapshot): World => ({
  ...{ snapshot, isDisk: true, isListed: () => true },
  host: snapshot.machine ? disk : withoutOwnSettings(disk, snapshot),
});
