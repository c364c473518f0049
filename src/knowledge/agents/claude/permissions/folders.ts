import { absolutePath } from "../../../../host/home.ts";
import type { Host } from "../../../../host/host.ts";
import { memoize } from "../../../../host/lazy.ts";
import {
  ancestors,
  isInside,
  join,
  MAX_LINK_HOPS,
  MAX_PATH_LENGTH,
  relative,
  resolve,
} from "../../../../host/paths.ts";
import type { Session } from "../../session.ts";
import { settingItems } from "../settings/files.ts";
import { awaitsTrust } from "../settings/standing.ts";

/** A path, and where links lead it, also when the file does not exist yet. */
export function pathAndTargets(host: Host, path: string): string[] {
  if (path.length > MAX_PATH_LENGTH) return [path];
  const found = new Set([path]);
  for (const here of found) {
    const nearest = ancestors(here).find((above) => host.stat(above) ?? host.linkTarget(above));
    if (nearest === undefined || found.size > MAX_LINK_HOPS) break;
    const real = host.realPath(nearest) ?? resolve(nearest, "..", host.linkTarget(nearest) ?? nearest);
    found.add(join(real, relative(nearest, here)));
  }
  return [...found];
}

/** The starting folder, then `permissions.additionalDirectories`. */
export const workingFolders = memoize((session: Session): readonly string[] => {
  const { host, cwd } = session;
  const added = settingItems(session, ["permissions", "additionalDirectories"])
    .filter(({ file }) => !awaitsTrust(session, file))
    .flatMap(({ value }) => pathAndTargets(host, absolutePath(host, cwd, value)));
  return [...new Set([cwd, ...added])];
});

export const isInWorkingFolders = (session: Session, path: string): boolean =>
  pathAndTargets(session.host, path).every((each) => workingFolders(session).some((folder) => isInside(folder, each)));
