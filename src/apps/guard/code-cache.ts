import { isAscii } from "node:buffer";
import { lstatSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { Script } from "node:vm";
import { ifPossible, replaceFile } from "./private-files.ts";

const KEPT_FILES = 40;
const NEWLINE = 10;
const WRITABLE_BY_OTHERS = 0o022;

interface Cached {
  /** The kinds of work whose functions it holds. */
  readonly work: readonly string[];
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

/** The file holds a line of names, the sources, and V8's code. V8 itself compares only the length of the source. */
function readCached(file: string, sources: readonly Buffer[]): Cached | undefined {
  const bytes = readOwnFile(file);
  if (!bytes) return undefined;
  const start = bytes.indexOf(NEWLINE) + 1;
  let end = start;
  for (const source of sources) {
    if (!source.equals(bytes.subarray(end, end + source.length))) return undefined;
    end += source.length;
  }
  return { work: bytes.toString("latin1", 0, start).trim().split(" "), code: bytes.subarray(end) };
}

export function removeOldFiles(folder: string, prefix: string): void {
  const files = readdirSync(folder)
    .filter((name) => name.startsWith(prefix))
    .map((name) => ({ path: `${folder}/${name}`, time: statSync(`${folder}/${name}`).mtimeMs }));
  for (const { path } of files.sort((a, b) => b.time - a.time).slice(KEPT_FILES)) rmSync(path, { force: true });
}

/**
 * Runs a CommonJS bundle with the code that V8 compiled for it on earlier calls, which halves the guard's own time.
 * V8 compiles a function when it first runs, so `keep` saves again after each kind of work that is new.
 * `verify` runs only for bytes that the cache does not hold, the bundle's and `alongWith`: hashing on every call is slow.
 */
export function loadCached(
  program: string,
  load: (id: string) => unknown,
  { alongWith, verify }: { readonly alongWith: Buffer; verify(): void },
): { exports: unknown; keep(work: string[]): void } {
  const source = readFileSync(program);
  const folder = cacheFolder(program);
  const length = alongWith.length + source.length;
  const file = `${folder}/guard-${process.version}-${process.arch}-${length}`;
  const cached = folder === undefined ? undefined : ifPossible(() => readCached(file, [alongWith, source]));
  if (!cached) verify();
  // Latin-1 is copied, where UTF-8 has to be decoded.
  const wrapped = `(function(module,require){"use strict";${source.toString(isAscii(source) ? "latin1" : "utf8")}\n})`;
  const script = new Script(wrapped, { filename: program, cachedData: cached?.code });
  const module = { exports: {} };
  script.runInThisContext()(module, load);
  const known = script.cachedDataRejected ? [] : (cached?.work ?? []);
  const keep = (work: string[]): void => {
    if (folder === undefined || work.every((kind) => known.includes(kind))) return;
    ifPossible(() => {
      const names = `${[...new Set([...known, ...work])].join(" ")}\n`;
      // V8 copies code that does not start at a multiple of eight bytes.
      const header = names.padStart(names.length + 8 - ((names.length + length) % 8));
      replaceFile(file, Buffer.concat([Buffer.from(header), alongWith, source, script.createCachedData()]));
      removeOldFiles(folder, "guard-");
    });
  };
  return { exports: module.exports, keep };
}
