import { lstatSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { Script } from "node:vm";
import { ifPossible, replaceFile } from "./private-files.ts";

const KEPT_FILES = 40;
const NEWLINE = 10;
const WRITABLE_BY_OTHERS = 0o022;

interface Cached {
  /** The kinds of work whose functions it holds. */
  readonly work: readonly string[];
  readonly source: Buffer;
  readonly code: Buffer;
}

/**
 * Compiled code is as good as a program, so it is kept only where planting it is no easier than replacing the guard:
 * in HOME, out of any repository's reach, in the folder that the guard refuses to let an agent write, and only for a
 * guard that this user owns. An organisation's or the system's copy never uses it.
 */
export function cacheFolder(program: string): string | undefined {
  // Windows has no owner and mode to compare. There, only its user can write a profile, and Program Files is shared.
  if (process.platform === "win32") {
    const { USERPROFILE: profile, ProgramFiles: shared = "?" } = process.env;
    return profile && !program.toLowerCase().startsWith(shared.toLowerCase()) ? `${profile}/.cerrojo/cache` : undefined;
  }
  const home: string | undefined = process.env.HOME ?? ifPossible(() => require("node:os").homedir());
  return home?.startsWith("/") && statSync(program).uid === process.getuid?.() ? `${home}/.cerrojo/cache` : undefined;
}

/** Undefined for a file that somebody else could have written. */
export function readOwnFile(file: string): Buffer | undefined {
  const info = lstatSync(file, { throwIfNoEntry: false });
  if (!info?.isFile()) return undefined;
  if (process.getuid && (info.uid !== process.getuid() || info.mode & WRITABLE_BY_OTHERS)) return undefined;
  return readFileSync(file);
}

/** The file holds a line with the source's length and the kinds of work, then the starter, the source, and V8's code. */
function readCached(file: string, starter: Buffer): Cached | undefined {
  const bytes = readOwnFile(file);
  if (!bytes) return undefined;
  const start = bytes.indexOf(NEWLINE) + 1;
  const [length, ...work] = bytes.toString("latin1", 0, start).trim().split(" ");
  const sourceAt = start + starter.length;
  const codeAt = sourceAt + Number(length);
  if (!(codeAt < bytes.length && starter.equals(bytes.subarray(start, sourceAt)))) return undefined;
  return { work, source: bytes.subarray(sourceAt, codeAt), code: bytes.subarray(codeAt) };
}

export function removeOldFiles(folder: string, prefix: string): void {
  const files = readdirSync(folder)
    .filter((name) => name.startsWith(prefix))
    .map((name) => ({ path: `${folder}/${name}`, time: statSync(`${folder}/${name}`).mtimeMs }));
  for (const { path } of files.sort((a, b) => b.time - a.time).slice(KEPT_FILES)) rmSync(path, { force: true });
}

interface Bundle {
  readonly path: string;
  /** Names the bundle and its build. */
  readonly key: string;
  /** The text of `guard.cjs`, which pins the bundle. A cached copy counts only for the very same text. */
  readonly starter: Buffer;
  /** The cached copy counts only while the bundle's file is the same, too. */
  readonly isCompared: boolean;
  /** Runs only when there is no cached copy: hashing on every call is slow. */
  verify(): void;
}

/**
 * Runs a bundle with the code that V8 compiled for it on earlier calls, which halves the guard's own time.
 * V8 compiles a function when it first runs, so `keep` saves again after each kind of work that is new.
 */
export function loadCached(
  { path, key, starter, isCompared, verify }: Bundle,
  folder: string | undefined,
): { value: unknown; keep(work: string[]): void } {
  const file = `${folder}/guard-${process.version}-${process.arch}-${starter.length}-${key}`;
  const found = folder === undefined ? undefined : ifPossible(() => readCached(file, starter));
  const source = found && !isCompared ? found.source : readFileSync(path);
  const cached = found && (!isCompared || found.source.equals(source)) ? found : undefined;
  if (!cached) verify();
  // A bundle is ASCII. Latin-1 is copied, where UTF-8 has to be decoded.
  const script = new Script(source.toString("latin1"), { filename: path, cachedData: cached?.code });
  const known = script.cachedDataRejected ? [] : (cached?.work ?? []);
  const keep = (work: string[]): void => {
    if (folder === undefined || work.every((kind) => known.includes(kind))) return;
    ifPossible(() => {
      const names = `${source.length} ${[...new Set([...known, ...work])].join(" ")}\n`;
      // V8 copies code that does not start at a multiple of eight bytes.
      const header = names.padStart(names.length + 8 - ((names.length + starter.length + source.length) % 8));
      replaceFile(file, Buffer.concat([Buffer.from(header), starter, source, script.createCachedData()]));
      removeOldFiles(folder, "guard-");
    });
  };
  return { value: script.runInThisContext(), keep };
}
