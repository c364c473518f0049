// The versions that a file goes through in a conversation. Git holds the committed ones; the others are copied.

import { MISSING, UNKNOWN } from "../../../effects/changes.ts";
import { isDotenv } from "../../../effects/disk.ts";
import type { FileContent, Host } from "../../../host/host.ts";
import { ifPossible } from "../../../host/if-possible.ts";
import { memoize } from "../../../host/lazy.ts";
import {
  type BigIntStats,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  readFileSync,
} from "../../../host/machine/fs.ts";
import { replaceAtomically } from "../../../host/machine/replace.ts";
import { join } from "../../../host/paths.ts";
import { textsAt } from "../gates/git.ts";
import { makePrivateFolder } from "../private-files.ts";

/** Rules on content read no larger file. */
const MAX_COPY_BYTES = 4 * 1024 * 1024;
const MAX_COPIES_AT_ONCE = 1000;
const MAX_BYTES_AT_ONCE = 64 * 1024 * 1024;

/** `stamp` changes whenever the file does, and names the copy if one was kept. */
export type Version =
  | { readonly kind: "missing" }
  | { readonly kind: "commit"; readonly id: string }
  | { readonly kind: "disk"; readonly stamp: string };

export const copiesIn = (conversation: string): string => join(conversation, "texts");

export const statusOf = (path: string): BigIntStats | undefined =>
  ifPossible(() => lstatSync(path, { bigint: true, throwIfNoEntry: false }));

const versionOf = (info: BigIntStats | undefined): Version =>
  info && !info.isDirectory()
    ? { kind: "disk", stamp: `${info.ino}-${info.size}-${info.mtimeNs}-${info.ctimeNs}` }
    : { kind: "missing" };

export const stampOf = (path: string): Version => versionOf(statusOf(path));

export const isSameVersion = (a: Version, b: Version): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Gives the version of a file on the disk. It copies each version once, if it is wanted and within the limits. */
export function versionKeeper(conversation: string, isWanted: (path: string) => boolean): (path: string) => Version {
  const folder = copiesIn(conversation);
  let [copies, bytes] = [0, 0];
  return (path) => {
    const info = statusOf(path);
    const version = versionOf(info);
    const size = Number(info?.size);
    const fits = size <= MAX_COPY_BYTES && copies < MAX_COPIES_AT_ONCE && bytes + size <= MAX_BYTES_AT_ONCE;
    if (version.kind !== "disk" || !info?.isFile() || !fits || isDotenv(path) || !isWanted(path)) return version;
    [copies, bytes] = [copies + 1, bytes + size];
    const copy = join(folder, version.stamp);
    if (existsSync(copy)) return version;
    ifPossible(() => {
      makePrivateFolder(folder);
      replaceAtomically(copy, `${copy}.${process.pid}`, (draft) =>
        copyFileSync(path, draft, constants.COPYFILE_FICLONE),
      );
    });
    return version;
  };
}

/** Whether the file holds the same bytes as it did in `version`. False where there is no copy to tell by. */
export function holdsAgain(conversation: string, path: string, version: Version): boolean {
  const now = stampOf(path);
  if (isSameVersion(now, version)) return true;
  if (version.kind !== "disk" || now.kind !== "disk") return false;
  return (
    ifPossible(() => readFileSync(join(copiesIn(conversation), version.stamp)).equals(readFileSync(path))) ?? false
  );
}

/** Reads versions of the files `names` of a work tree. Git is asked once for each commit, and only if a text is wanted. */
export function versionReader(host: Host, conversation: string, root: string, names: readonly string[]) {
  const textsOf = memoize((commit: string) => textsAt(root, commit, names));
  return (name: string, version: Version): FileContent => {
    if (version.kind === "missing") return MISSING;
    if (version.kind === "disk") {
      const copy = host.read(join(copiesIn(conversation), version.stamp));
      return "text" in copy ? copy : UNKNOWN;
    }
    return host.repository(root) ? textsOf(version.id)(name) : UNKNOWN;
  };
}
