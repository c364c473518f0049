import { absolutePath } from "../../../../host/home.ts";
import { memoize } from "../../../../host/lazy.ts";
import { pathAndTargets } from "../../../../host/link-targets.ts";
import { isInside } from "../../../../host/paths.ts";
import type { Scope } from "../../context.ts";
import type { Session } from "../../session.ts";
import { settingItems } from "../settings/files.ts";
import { awaitsTrust } from "../settings/standing.ts";

/** The folders in `permissions.additionalDirectories`, and the targets of those that are links. */
export const addedFolders = (session: Session, scopes?: readonly Scope[]): string[] =>
  settingItems(session, ["permissions", "additionalDirectories"], scopes)
    .filter(({ file }) => !awaitsTrust(session, file))
    .flatMap(({ value }) => pathAndTargets(session.host, absolutePath(session.host, session.cwd, value)));

export const workingFolders = memoize((session: Session): readonly string[] => [
  ...new Set([session.cwd, ...addedFolders(session)]),
]);

export const isInWorkingFolders = (session: Session, path: string): boolean =>
  pathAndTargets(session.host, path).every((each) => workingFolders(session).some((folder) => isInside(folder, each)));
