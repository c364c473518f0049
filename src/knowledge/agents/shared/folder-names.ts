// How the clients name a project's folder in their own records.

import type { Host } from "../../../host/host.ts";
import { resolve } from "../../../host/paths.ts";
import { driveOf, fromWindows, toWindows } from "../../../host/windows-paths.ts";
import { isRecord } from "../../../syntax/formats/record.ts";

/** A folder's path as one name, with a dash for everything but letters and digits. */
export const dashed = (folder: string): string => toWindows(folder).replace(/[^A-Za-z0-9]/g, "-");

/** The key under which one of `records` lists a folder. On Windows it may have either slash, and any letter case. */
export function folderKey(folder: string, ...records: readonly unknown[]): string {
  if (driveOf(folder) === undefined) return folder;
  const keys = records.filter(isRecord).flatMap(Object.keys);
  return keys.find((key) => resolve(folder, key).toLowerCase() === folder.toLowerCase()) ?? folder;
}

/** A folder that a client recorded, in the inner form. Gemini CLI writes it in lower case on Windows. */
export function recordedFolder(host: Host, written: string): string {
  if (host.system !== "windows") return written;
  const folder = fromWindows(written);
  return host.realPath(folder) ?? folder;
}
