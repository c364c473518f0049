// Node's file functions, taking and giving paths in the inner form. On Linux they are Node's own.

import fs from "node:fs";
import { ON_WINDOWS, resolve } from "../paths.ts";
import { fromWindows, toWindows } from "../windows-paths.ts";

export type { BigIntStats, Dirent, Stats } from "node:fs";

/** `count` is how many of the first arguments are paths. */
function takingPaths<F extends (...args: never[]) => unknown>(call: F, count = 1): F {
  if (!ON_WINDOWS) return call;
  const converted = (arg: unknown, i: number): unknown => (i < count && typeof arg === "string" ? toWindows(arg) : arg);
  return ((...args: unknown[]): unknown => Reflect.apply(call, fs, args.map(converted))) as unknown as F;
}

/** A name or a path that the system gave. On macOS an accent may be stored apart from its letter; git joins the two. */
export const fromSystem = (path: string): string =>
  ON_WINDOWS ? fromWindows(path) : process.platform === "darwin" ? path.normalize("NFC") : path;

export const currentFolder = (): string => fromSystem(resolve("."));

export const { closeSync, constants, readSync } = fs;
export const appendFileSync = takingPaths(fs.appendFileSync);
export const chmodSync = takingPaths(fs.chmodSync);
export const chownSync = takingPaths(fs.chownSync);
export const copyFileSync = takingPaths(fs.copyFileSync, 2);
export const existsSync = takingPaths(fs.existsSync);
export const lstatSync = takingPaths(fs.lstatSync);
export const mkdirSync = takingPaths(fs.mkdirSync);
export const openSync = takingPaths(fs.openSync);
export const readFileSync = takingPaths(fs.readFileSync);
export const readdirSync = takingPaths(fs.readdirSync);
export const renameSync = takingPaths(fs.renameSync, 2);
export const rmSync = takingPaths(fs.rmSync);
export const rmdirSync = takingPaths(fs.rmdirSync);
export const statSync = takingPaths(fs.statSync);
export const symlinkSync = takingPaths(fs.symlinkSync, 2);
export const unlinkSync = takingPaths(fs.unlinkSync);
export const writeFileSync = takingPaths(fs.writeFileSync);

const native = (path: string): string => (ON_WINDOWS ? toWindows(path) : path);

export const mkdtempSync = (prefix: string): string => fromSystem(fs.mkdtempSync(native(prefix)));
export const readlinkSync = (path: string): string => fromSystem(fs.readlinkSync(native(path)));
/** The system's own, which also gives each name's letter case and expands Windows's short names. */
export const realpathSync = (path: string): string => fromSystem(fs.realpathSync.native(native(path)));
