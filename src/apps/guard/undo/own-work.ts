// Which files hold nothing but the work of one conversation. The guard sees a call only before it runs, so it notes what
// each file held then and what the call should leave in it. A file is the conversation's own work as long as each
// note starts from what the one before it left.

import type { FileChange } from "../../../effects/changes.ts";
import type { Effect } from "../../../effects/effect.ts";
import { committedText } from "../../../host/git-facts.ts";
import { type Host, readDecoded } from "../../../host/host.ts";
import { lazy, memoize } from "../../../host/lazy.ts";
import { rmSync, writeFileSync } from "../../../host/machine/fs.ts";
import { dirname, join, resolve } from "../../../host/paths.ts";
import { decoded } from "../../../host/text.ts";
import { addRecord, digest, readRecords } from "../conversation.ts";

const WRITES = "writes.jsonl";
/** This file exists while the last call's result is unknown, so that the next call records when that call had ended. */
const RUNNING = "running";
/** The longest that clients let a command run. */
const LONGEST_CALL_MS = 10 * 60_000;
const MAX_HASHED_BYTES = 1024 * 1024;
const MAX_FILES = 500;
const MISSING = "missing";

interface FileState {
  /** A digest of the content, or `missing`. */
  readonly held: string;
  readonly modified?: number;
}

interface Write extends FileState {
  /** A digest of the path, since a name that a program was given may be a secret. */
  readonly file: string;
  /** A digest of what the call leaves, where that is known. */
  readonly leaves?: string;
}

interface CallRecord {
  readonly time: number;
  readonly writes?: readonly Write[];
  /** The call changes files in ways that cannot be told beforehand. */
  readonly isOpen?: boolean;
}

/** White space is left out, because line ends differ between git, the clients and the disk. */
const contentDigest = (text: string): string => digest(text.replace(/\s+/g, ""));

function stateOf(host: Host, path: string): FileState {
  const info = host.stat(path);
  if (!info) return { held: MISSING };
  const text = info.size <= MAX_HASHED_BYTES ? readDecoded(host, path) : undefined;
  return { held: text === undefined ? `${info.size} ${info.modified}` : contentDigest(text), modified: info.modified };
}

/** Tests whether all that a file holds, beyond what is committed, came from this conversation. */
export function ownWork(host: Host, folder: string): (path: string) => boolean {
  const calls = lazy(() => readRecords<CallRecord>(host, folder, WRITES));
  const changedDuringOpenCall = (modified = 0): boolean =>
    calls().some(({ time, isOpen }, at) => {
      const end = Math.min(calls()[at + 1]?.time ?? Infinity, time + LONGEST_CALL_MS);
      return isOpen && time <= modified && modified <= end;
    });
  return memoize((path: string) => {
    const file = digest(path);
    const writes = calls().flatMap(({ writes = [] }) => writes.filter((write) => write.file === file));
    if (writes.length === 0) return false;
    const committed = committedText(host.repository(path), path);
    const clean = [MISSING, committed === undefined ? MISSING : contentDigest(committed)];
    return [...writes, stateOf(host, path)].reduce((isOwn, { held, modified }, at) => {
      const last = writes[at - 1];
      // A call that was noted may still have been declined, or have failed.
      const follows = held === last?.leaves || held === last?.held || changedDuringOpenCall(modified);
      return clean.includes(held) || (isOwn && follows);
    }, false);
  });
}

/** Tests whether a file holds just what another conversation in this clone has written to it since `time`. */
export function writtenByOthers(host: Host, folder: string, time: number): (path: string) => boolean {
  const writes = lazy(() =>
    host
      .list(dirname(folder))
      .map(({ name }) => join(dirname(folder), name))
      .filter((other) => other !== folder && (host.stat(join(other, WRITES))?.modified ?? 0) >= time)
      .flatMap((other) => readRecords<CallRecord>(host, other, WRITES))
      .flatMap((call) => (call.time >= time ? (call.writes ?? []) : [])),
  );
  return (path) => writes().some(({ file, leaves }) => file === digest(path) && leaves === stateOf(host, path).held);
}

const RUNS_CODE = /^(python[\d.]*|node|deno|bun|tsx|ruby|perl|php|go|cargo|java|npx|uv|[gc]?cc|g\+\+|clang|sqlite3)$/;

/** Names on the command line of a program that we cannot see into. One that appears meanwhile is its output. */
function possibleOutputs(effect: Effect, cwd: string): string[] {
  if (effect.kind !== "run" || (effect.known && !RUNS_CODE.test(effect.program))) return [];
  const { args } = effect;
  const isName = (word: string, at: number): boolean =>
    /^[\w./][\w./-]*$/.test(word) && (/\.[a-z]\w*$/i.test(word) || /^(-o|--out(put)?)$/.test(args[at - 1] ?? ""));
  const names = args.map((arg) => arg.replace(/^--[\w-]+=/, "")).filter(isName);
  return names.map((name) => resolve(effect.cwd ?? cwd, name));
}

/** Notes what a call that may go ahead writes. */
export function noteWrites(host: Host, folder: string, cwd: string, effects: readonly Effect[]): void {
  const planned = new Map<string, string | undefined>();
  for (const effect of effects) {
    for (const path of possibleOutputs(effect, cwd))
      if (!planned.has(path) && !host.stat(path)) planned.set(path, undefined);
    if (effect.kind === "write" && !effect.unresolved && !effect.recursive)
      planned.set(effect.path, effect.content?.());
  }
  const running = join(folder, RUNNING);
  const wasOpen = host.stat(running) !== undefined;
  const editsFolder = effects.some((effect) => effect.kind === "write" && effect.recursive);
  if (planned.size === 0 && !editsFolder && !wasOpen) return;

  // Moving someone else's file does not make it the conversation's own.
  const isOwn = ownWork(host, folder);
  const read = new Set(effects.flatMap((effect) => (effect.kind === "read" ? effect.path : [])));
  const movesOthersWork = effects.some(
    (effect) => effect.kind === "delete" && effect.destroys && read.has(effect.path) && !isOwn(effect.path),
  );
  const writes = [...planned].slice(0, MAX_FILES).map(([path, text]): Write => {
    const file = digest(path);
    if (movesOthersWork) return { file, held: "moved" };
    return { file, ...stateOf(host, path), leaves: text === undefined ? undefined : contentDigest(text) };
  });
  const isOpen = !movesOthersWork && (editsFolder || writes.some(({ leaves }) => leaves === undefined));
  addRecord(host, folder, WRITES, { time: Date.now(), writes, isOpen });
  if (isOpen) writeFileSync(running, "", { mode: 0o600 });
  else if (wasOpen) rmSync(running, { force: true });
}

/** Notes what a call that has run was seen to change. */
export function noteResults(host: Host, folder: string, changes: readonly FileChange[]): void {
  const writes = changes.slice(0, MAX_FILES).map(({ path, before }): Write => {
    const old = before();
    const held = "text" in old ? contentDigest(decoded(old)) : old.problem;
    return { file: digest(path), held, leaves: stateOf(host, path).held };
  });
  addRecord(host, folder, WRITES, { time: Date.now(), writes });
}
