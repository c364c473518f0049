import type * as Zlib from "node:zlib";
import { readFileSync, statSync } from "./fs.ts";

const MAX_BYTES = 64 * 1024 * 1024;
const BLOCK = 512;

function tarMembers(bytes: Buffer): string[] | undefined {
  if (bytes.toString("latin1", 257, 262) !== "ustar") return undefined;
  const text = (from: number, length: number): string =>
    bytes.toString("utf8", from, from + length).split("\0", 1)[0] ?? "";
  const names: string[] = [];
  let longName: string | undefined;
  for (let at = 0; at + BLOCK <= bytes.length && bytes[at] !== 0; ) {
    const [size, type] = [Number.parseInt(text(at + 124, 12), 8), text(at + 156, 1)];
    if (!(size >= 0)) return undefined;
    if (type === "L") longName = text(at + BLOCK, size);
    else if (type === "x") longName = text(at + BLOCK, size).match(/^\d+ path=(.*)/m)?.[1];
    else if (type !== "g") {
      const folder = text(at + 257, 8) === "ustar" ? text(at + 345, 155) : "";
      names.push(longName ?? (folder && `${folder}/`) + text(at, 100));
      longName = undefined;
    }
    at += BLOCK * (1 + Math.ceil(size / BLOCK));
  }
  return names;
}

function zipMembers(bytes: Buffer): string[] {
  const end = bytes.lastIndexOf("PK\x05\x06");
  const names: string[] = [];
  for (let at = bytes.readUInt32LE(end + 16); bytes.toString("latin1", at, at + 4) === "PK\x01\x02"; ) {
    const length = bytes.readUInt16LE(at + 28);
    names.push(bytes.toString("utf8", at + 46, at + 46 + length));
    at += 46 + length + bytes.readUInt16LE(at + 30) + bytes.readUInt16LE(at + 32);
  }
  return names;
}

/** The names in a zip, tar or gzipped tar. Only headers are read, since a library would slow each start of the guard. */
export function archiveMembers(path: string): string[] | undefined {
  const info = statSync(path);
  if (!info.isFile() || info.size > MAX_BYTES) return undefined;
  const bytes = readFileSync(path);
  if (bytes.toString("latin1", 0, 4) === "PK\x03\x04") return zipMembers(bytes);
  if (bytes.readUInt16BE(0) !== 0x1f8b) return tarMembers(bytes);
  const zlib: typeof Zlib = require("node:zlib");
  return tarMembers(zlib.gunzipSync(bytes, { maxOutputLength: MAX_BYTES }));
}
