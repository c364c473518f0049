// A file of this cache holds a text, and then the code that V8 compiled for a bundle. The text is its own length, the
// kinds of work that the code covers and a line break, then `guard.cjs`, then the verified bundle.
//
// This is part of `guard.cjs`, which V8 compiles on every call, as it does each function of Node's that is used here.
import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { Script } from "node:vm";
import { isOwnFile } from "./cache-folder.ts";

const LENGTH_DIGITS = 8;
/** Every file is read into the same memory, since the first touch of a page costs more than filling it. */
const room = Buffer.alloc(4 * 1024 * 1024);

/** Gives the offset in `room` at which the file ends. */
function readTo(offset: number, file: string): number {
  const descriptor = openSync(file, "r");
  const length = readSync(descriptor, room, offset, room.length - offset, 0);
  closeSync(descriptor);
  return offset + length;
}

interface Bundle {
  readonly path: string;
  /** Names the bundle and its build. */
  readonly key: string;
  /** The text of `guard.cjs`, which pins the bundle. A cached copy counts only for the very same text. */
  readonly starter: string;
  /** The cached copy counts only while the bundle's file is the same, too. */
  readonly isCompared: boolean;
  /** Runs only when there is no cached copy: hashing on every call is slow. */
  verify(): void;
}

interface Cached {
  readonly work: readonly string[];
  readonly source: string;
  /** Good until the next file is read. */
  readonly code: Buffer;
}

function readCached(file: string, { path, starter, isCompared }: Bundle): Cached | undefined {
  try {
    if (!isOwnFile(file)) return undefined;
    const end = readTo(0, file);
    const codeAt = Number(room.toString("latin1", 0, LENGTH_DIGITS));
    // The guard is ASCII. Latin-1 is copied, where UTF-8 has to be decoded.
    const text = room.toString("latin1", 0, codeAt);
    const starterAt = text.indexOf("\n") + 1;
    const sourceAt = starterAt + starter.length;
    if (!(codeAt < end && text.slice(starterAt, sourceAt) === starter)) return undefined;
    if (isCompared && !room.subarray(end, readTo(end, path)).equals(room.subarray(sourceAt, codeAt))) return undefined;
    const work = text.slice(LENGTH_DIGITS, starterAt).trim().split(" ");
    return { work, source: text.slice(sourceAt), code: room.subarray(codeAt, end) };
  } catch {
    return undefined;
  }
}

function contentOf(work: readonly string[], texts: string, script: Script): Buffer {
  const rest = `${[...new Set(work)].join(" ")}\n${texts}`;
  // V8 copies code that does not start at a multiple of eight bytes.
  const length = Math.ceil((LENGTH_DIGITS + rest.length) / 8) * 8;
  const text = String(length).padEnd(length - rest.length) + rest;
  return Buffer.concat([Buffer.from(text, "latin1"), script.createCachedData()]);
}

export type Save = (folder: string, name: string, content: () => Buffer) => void;

export interface LoadedBundle {
  readonly value: unknown;
  /** V8 compiles a function when it first runs, so this saves the code again after each kind of work that is new. */
  keep(work: readonly string[], save: Save): void;
}

/** Runs a bundle with the code that V8 compiled for it on earlier calls, which halves the guard's own time. */
export function loadCached(bundle: Bundle, folder: string | undefined): LoadedBundle {
  const { path, key, starter } = bundle;
  const name = `guard-${process.version}-${process.arch}-${starter.length}-${key}`;
  const cached = folder === undefined ? undefined : readCached(`${folder}/${name}`, bundle);
  const source = cached?.source ?? readFileSync(path, "latin1");
  if (!cached) bundle.verify();
  const script = new Script(source, { filename: path, cachedData: cached?.code });
  const known = script.cachedDataRejected ? [] : (cached?.work ?? []);
  return {
    value: script.runInThisContext(),
    keep(work, save) {
      if (folder !== undefined && work.some((kind) => !known.includes(kind)))
        save(folder, name, () => contentOf([...known, ...work], starter + source, script));
    },
  };
}
