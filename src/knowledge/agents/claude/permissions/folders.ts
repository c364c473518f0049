import { absolutePath } from "../../../../host/home.ts";
import { memoize } from "../../../../host/lazy.ts";
import { pathAndTargets } from "../../../../host/link-targets.ts";
import { isInside } from "../../../../host/paths.ts";
import type { Session } from "../../session.ts";
import { settingItems } from "../settings/files.ts";
import { awaitsTrust } from "../settings/standing.ts";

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
