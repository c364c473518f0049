// The two settings that block access outside the working folders, in every mode and despite any allow rule.

import { absolutePath } from "../../../../host/home.ts";
import { pathAndTargets } from "../../../../host/link-targets.ts";
import { basename, isInside, join } from "../../../../host/paths.ts";
import type { Place } from "../../../../syntax/formats/place.ts";
import type { Session } from "../../session.ts";
import { type Ruling, ruled } from "../../shared/decision.ts";
import { says } from "../messages.ts";
import { addedFolders } from "../permissions/folders.ts";
import { settingValues } from "../settings/files.ts";
import { userFolder } from "../settings/folders.ts";
import type { Line, Part } from "./bash/line.ts";
import { operandsOf } from "./bash/operands.ts";
import { isReadOnly } from "./bash/read-only.ts";
import { commandWithPaths, textOf } from "./bash/wrappers.ts";
import { type Setup, shown } from "./ruling.ts";

const [READS, WRITES] = ["blockReadsOutsideWorkingDirectories", "blockWritesOutsideWorkingDirectories"];

/** `true` in any file wins. */
const switchedOnAt = (session: Session, key: string): Place | undefined =>
  settingValues(session, ["permissions", key]).find(({ value }) => value === true)?.at;

/** A folder that the project's shared settings add stays closed. `ownFolders` are the client's, in its user folder. */
function isOutside(session: Session, path: string, ownFolders: readonly string[]): boolean {
  const { host, cwd } = session;
  const user = userFolder(session);
  const added = addedFolders(session, ["managed", "user", "local"]);
  const open = [cwd, ...added, ...(user ? ownFolders.map((name) => join(user, name)) : [])];
  return pathAndTargets(host, path).some((each) => !open.some((folder) => isInside(folder, each)));
}

const isClosedToReads = (session: Session, path: string): boolean =>
  isOutside(session, path, ["projects", "plans", "skills", "plugins", "agents", "commands", "rules"]);

export function blockedRead(setup: Setup, path: string): Ruling | undefined {
  const at = switchedOnAt(setup.session, READS);
  if (!at || !isClosedToReads(setup.session, path)) return undefined;
  return ruled("deny", "setting", says.blockedOutside(READS, "read", shown(setup, path)), at);
}

export function blockedWrite(setup: Setup, path: string): Ruling | undefined {
  const at = switchedOnAt(setup.session, WRITES);
  if (!at) return undefined;
  if (/\/\.claude\/settings(\.local)?\.json$/.test(path))
    return ruled("deny", "setting", says.blockedSettings(WRITES), at);
  if (!isOutside(setup.session, path, ["projects", "plans"])) return undefined;
  return ruled("deny", "setting", says.blockedOutside(WRITES, "write", shown(setup, path)), at);
}

const INTERPRETER = /^(python[\d.]*|node|perl|ruby|php|(ba|z|da)?sh)$/;

function mayReadOutside({ session }: Setup, part: Part): boolean {
  const { host, cwd } = session;
  const command = commandWithPaths(part);
  const [program = "", ...args] = command.map(({ value }) => value);
  const runsUnseenCode = args.length === 0 || args.some((arg) => /^-[ce]$/.test(arg));
  if (program === "xargs" || (INTERPRETER.test(basename(program)) && runsUnseenCode)) return true;
  const { reads, writes } = operandsOf(command);
  const isUnderstood = reads.length + writes.length > 0 || isReadOnly(command);
  const absolute = (path: string): string => absolutePath(host, cwd, path);
  // Of a program that it does not know, the client checks each word that names an existing file.
  const named = isUnderstood ? [] : args.map((arg) => absolute(arg.replace(/^--[\w-]+=/, ""))).filter(host.stat);
  const paths = [...[...reads, ...part.reads].map(({ value }) => absolute(value)), ...named];
  return paths.some((path) => isClosedToReads(session, path));
}

/** A command that may read outside is asked about, even where permissions are bypassed. */
export function shellReadOutside(setup: Setup, line: Line): Ruling | undefined {
  const at = switchedOnAt(setup.session, READS);
  const part = at && line.parts.find((each) => mayReadOutside(setup, each));
  if (!at || !(part || line.opaque)) return undefined;
  return ruled("ask", "dangerous", says.mayReadOutside(READS, part && textOf(part), line.opaque), at);
}
