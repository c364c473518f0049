// The store of copies. Each is a folder with a manifest and one gzip file for each file, written under another name and
// renamed when it is whole. Compressing them also keeps a search through the project from printing their text.

import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { ifPossible } from "../../../host/if-possible.ts";
import * as fs from "../../../host/machine/fs.ts";
import { isInside, join, relative, resolve } from "../../../host/paths.ts";
import { makePrivateFolder } from "../private-files.ts";
import { COPY_LIMITS } from "./limits.ts";

export type KeptEntry = { readonly path: string } & (
  | { readonly kind: "file"; readonly mode: number; readonly size: number; readonly stored: string }
  | { readonly kind: "folder"; readonly mode: number }
  | { readonly kind: "link"; readonly target: string }
);

/** A branch or a stash. Git keeps its commits until it collects garbage. */
export interface KeptRef {
  readonly name: string;
  readonly commit: string;
  /** The work tree of its repository. */
  readonly path: string;
}

export interface Manifest {
  readonly version: 1;
  /** ISO 8601, in UTC. */
  readonly time: string;
  readonly agent: string;
  /** With secrets masked. */
  readonly call: string;
  readonly entries: readonly KeptEntry[];
  readonly refs: readonly KeptRef[];
}

export interface Copy extends Manifest {
  readonly id: string;
  readonly folder: string;
}

export interface Store {
  readonly folder: string;
  /** Paths below it are stored as relative ones, so that the clone can be moved. */
  readonly base: string;
}

const MANIFEST = "manifest.json";
/** A copy's folder is named by its time, its id and its bytes, so that clearing out reads no manifest. */
const FINISHED = /^(\d+)-([0-9a-f]+)-(\d+)$/;
const DRAFT = /^(\d+)-[0-9a-f]+\.part$/;
const DRAFT_KEPT_MS = 10 * 60_000;

const namesIn = ({ folder }: Store): string[] => (ifPossible(() => fs.readdirSync(folder)) ?? []).sort().reverse();

export function removeCopy(folder: string): void {
  // The manifest goes first, so that half a copy is never listed.
  fs.rmSync(join(folder, MANIFEST), { force: true });
  fs.rmSync(folder, { recursive: true, force: true });
}

/** Removes drafts that a killed guard left, and the oldest copies past the limits. */
export function clearOut(store: Store, now: number): void {
  let [count, bytes] = [0, 0];
  for (const name of namesIn(store)) {
    const [, time, , size] = FINISHED.exec(name) ?? DRAFT.exec(name) ?? [];
    if (time === undefined) continue;
    if (size !== undefined) [count, bytes] = [count + 1, bytes + Number(size)];
    const isPast =
      size === undefined
        ? now - Number(time) > DRAFT_KEPT_MS
        : now - Number(time) > COPY_LIMITS.days * 86_400_000 ||
          count > COPY_LIMITS.copies ||
          bytes > COPY_LIMITS.storeBytes;
    if (isPast) removeCopy(join(store.folder, name));
  }
}

/** Returns the copy's id. Throws, leaving nothing, if it cannot be made whole by `deadline`. */
export function writeCopy(
  store: Store,
  paths: readonly string[],
  { agent, call, refs }: Pick<Manifest, "agent" | "call" | "refs">,
  deadline = Infinity,
): string {
  const [now, id] = [Date.now(), randomBytes(3).toString("hex")];
  const draft = join(store.folder, `${now}-${id}.part`);
  const shortened = (path: string): string => (isInside(store.base, path) ? relative(store.base, path) : path);
  let bytes = 0;
  function keep(absolute: string, index: number): KeptEntry {
    if (Date.now() > deadline) throw new Error("it took too long");
    const [path, info] = [shortened(absolute), fs.lstatSync(absolute)];
    const mode = info.mode & 0o777;
    if (info.isSymbolicLink()) return { path, kind: "link", target: fs.readlinkSync(absolute) };
    if (info.isDirectory()) return { path, kind: "folder", mode };
    if (!info.isFile()) throw new Error(`${path} is not a plain file`);
    const content = fs.readFileSync(absolute);
    const [packed, stored] = [gzipSync(content, { level: 1 }), `${index}.gz`];
    fs.writeFileSync(join(draft, stored), packed, { mode: 0o600 });
    bytes += packed.length;
    return { path, kind: "file", mode, size: content.length, stored };
  }
  try {
    makePrivateFolder(store.folder);
    fs.mkdirSync(draft, { mode: 0o700 });
    const manifest: Manifest = {
      ...{ version: 1, time: new Date(now).toISOString(), agent, call },
      entries: paths.map(keep),
      refs: refs.map((ref) => ({ ...ref, path: shortened(ref.path) })),
    };
    fs.writeFileSync(join(draft, MANIFEST), JSON.stringify(manifest), { mode: 0o600 });
    fs.renameSync(draft, join(store.folder, `${now}-${id}-${bytes}`));
    return id;
  } catch (error) {
    ifPossible(() => removeCopy(draft));
    throw error;
  }
}

/** Newest first, with absolute paths. Copies of a later version, and damaged ones, are only counted. */
export function readCopies(store: Store): { copies: Copy[]; unreadable: number } {
  const placed = <T extends { path: string }>(one: T): T => ({ ...one, path: resolve(store.base, one.path) });
  const all = namesIn(store).flatMap((name) => {
    const [id, folder] = [FINISHED.exec(name)?.[2], join(store.folder, name)];
    if (id === undefined) return [];
    return ifPossible((): Copy | undefined => {
      const manifest: Manifest = JSON.parse(fs.readFileSync(join(folder, MANIFEST), "utf8"));
      if (manifest.version !== 1) return undefined;
      return { ...manifest, id, folder, entries: manifest.entries.map(placed), refs: manifest.refs.map(placed) };
    });
  });
  const copies = all.filter((copy) => copy !== undefined);
  return { copies, unreadable: all.length - copies.length };
}
