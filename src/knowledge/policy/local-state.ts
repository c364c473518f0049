import { type Host, readDecoded } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { memoizeRecent } from "../../host/recent.ts";
import { jsonIn } from "../../syntax/formats/record.ts";
import { LOCAL_FOLDER } from "./installed-files.ts";
import type { Policy } from "./policy.ts";

/**
 * Holds the log, the exceptions and the record of calls, for the policy in `root`. It is inside git's own folder, where
 * no commit can put an exception and `git status` sees nothing, and all worktrees share it.
 */
export function stateFolder(host: Host, root: string): string {
  const repository = host.repository(root);
  return repository ? join(repository.commonDir, "cerrojo") : join(root, LOCAL_FOLDER);
}

export const exceptionsFile = (host: Host, root: string): string => join(stateFolder(host, root), "exceptions.json");
export const copiesFolder = (host: Host, root: string): string => join(stateFolder(host, root), "copies");
export const lastCallFile = (host: Host, root: string, agent: string): string =>
  join(stateFolder(host, root), `last-call-${agent}.json`);

/** The guard reads the last good policies several times in a call. */
const parsedRecently = memoizeRecent(jsonIn, 1024 * 1024);

function parsedState(host: Host, file: string): Readonly<Record<string, unknown>> {
  return Object(parsedRecently(readDecoded(host, file) ?? ""));
}

/** Undefined for a file that is missing, damaged, or of another version. */
export function readState(host: Host, file: string): Readonly<Record<string, unknown>> | undefined {
  const state = parsedState(host, file);
  return state.version === 1 ? state : undefined;
}

/** A later release wrote them. None of them counts here, and they must not be written over. */
export const hasLaterExceptions = (host: Host, root: string): boolean =>
  Number(parsedState(host, exceptionsFile(host, root)).version) > 1;

/** When each exception that is in force at `now` ends, by rule id. Times are in milliseconds. */
export function activeExceptions(host: Host, root: string, now: number): Map<string, number> {
  const until = Object.entries(readState(host, exceptionsFile(host, root))?.until ?? {});
  return new Map(until.map(([id, time]) => [id, Date.parse(time)] as const).filter(([, time]) => time > now));
}

/** An exception is the person's to make, so it does not reach their organisation's rules. */
export const exceptedRules = (host: Host, { root, level }: Pick<Policy, "root" | "level">, now: number): Set<string> =>
  new Set(level === "organisation" ? [] : activeExceptions(host, root, now).keys());

/** When the agent last called the guard in this clone, to the minute, in milliseconds. Undefined if it never has. */
export function lastCalled(host: Host, root: string, agent: string): number | undefined {
  const at = readState(host, lastCallFile(host, root, agent))?.at;
  return typeof at === "number" ? at : undefined;
}
