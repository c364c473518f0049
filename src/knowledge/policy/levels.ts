// The policies that hold in every project: a person's own, and their organisation's.

import type { Host } from "../../host/host.ts";
import { isAbsolute, join } from "../../host/paths.ts";
import { folderOn, type SystemFolder } from "../../host/system-folder.ts";
import { type Level, POLICY_FILE, type Policy, type Rule } from "./policy.ts";

/** The folder whose `.cerrojo` and policy an organisation deploys, out of its users' reach. */
export const MANAGED_FOLDER: SystemFolder = {
  linux: "/usr/local/lib/cerrojo",
  macos: "/usr/local/lib/cerrojo",
  windows: "/C:/Program Files/cerrojo",
};

export interface SharedFile {
  readonly file: string;
  readonly level: Level;
}

/** Both places count, since a project's settings can set variables for hooks, and so could hide the usual one. */
export function personalFiles({ home, env: { XDG_CONFIG_HOME: chosen } }: Host): string[] {
  const folders = [chosen && isAbsolute(chosen) && chosen, home && join(home, ".config")];
  return [...new Set(folders.flatMap((folder) => (folder ? join(folder, "cerrojo", POLICY_FILE) : [])))];
}

/** Where such a policy may be, whether or not it is. `managedFolder` holds a managed guard that is deployed elsewhere. */
export const sharedFiles = (host: Host, managedFolder = folderOn(host, MANAGED_FOLDER)): SharedFile[] => [
  ...[...new Set([folderOn(host, MANAGED_FOLDER), managedFolder])].map((folder) => ({
    file: join(folder, POLICY_FILE),
    level: "organisation" as const,
  })),
  ...personalFiles(host).map((file) => ({ file, level: "personal" as const })),
];

const LEVEL_NAMES = { personal: "the personal policy", organisation: "the organisation's policy" };

/** `cerrojo.toml:2, from pack git`. `show` shortens a path. */
export function placeOfRule(
  { at, origin }: Rule,
  { level }: Pick<Policy, "level">,
  show: (path: string) => string,
): string {
  return [`${show(at.file)}:${at.line}`, level && LEVEL_NAMES[level], origin && `from ${origin}`]
    .filter(Boolean)
    .join(", ");
}
