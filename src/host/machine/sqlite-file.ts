// Reads the tables of an SQLite file, by https://sqlite.org/fileformat2.html. Node 20 has no SQLite, and the libraries
// that can be bundled load the whole file into memory, or write a lock beside it. This takes no lock and writes nothing.

import type { Database, Row } from "../database.ts";
import { closeSync, existsSync, openSync, readSync } from "./fs.ts";

const [INNER_PAGE, LEAF_PAGE] = [5, 13];
const [FILE_HEADER, LOG_HEADER, FRAME_HEADER] = [100, 32, 24];
const INTEGER_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];
const MAX_ROW_BYTES = 256 * 1024 * 1024;

function bytesAt(descriptor: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
}

function varintAt(buffer: Buffer, start: number): [value: number, end: number] {
  let value = 0;
  for (let at = start; at < start + 8; at++) {
    const byte = buffer.readUInt8(at);
    value = value * 128 + (byte & 127);
    if (byte < 128) return [value, at + 1];
  }
  return [value * 256 + buffer.readUInt8(start + 8), start + 9];
}

/** Where the write-ahead log holds a newer, committed copy of a page. A running client keeps its latest work there. */
function loggedPages(log: number, pageSize: number): Map<number, number> {
  const salt = bytesAt(log, 16, 8);
  const [pages, pending] = [new Map<number, number>(), new Map<number, number>()];
  for (let at = LOG_HEADER; ; at += FRAME_HEADER + pageSize) {
    const frame = bytesAt(log, at, FRAME_HEADER);
    if (frame.length < FRAME_HEADER || !frame.subarray(8, 16).equals(salt)) return pages;
    pending.set(frame.readUInt32BE(0), at + FRAME_HEADER);
    if (frame.readUInt32BE(4) === 0) continue;
    for (const [page, position] of pending) pages.set(page, position);
    pending.clear();
  }
}

/** The constraints that follow the columns come out as names too, which no one asks for. */
const columnsIn = (definition: string): string[] =>
  definition
    .slice(definition.indexOf("(") + 1)
    .replace(/'[^']*'|\([^()]*\)/g, "")
    .split(",")
    .map((column) => /\w+/.exec(column)?.[0] ?? "");

const sizeOf = (type: number): number => INTEGER_BYTES[type] ?? Math.floor((type - 12) / 2);

/** `start` gives at least that many bytes of a row. */
function valueIn(start: (length: number) => Buffer, index: number): ReturnType<Row> {
  const [headerLength, first] = varintAt(start(1), 0);
  const header = start(headerLength);
  let [type, at, offset] = [0, first, headerLength];
  for (let column = 0; column <= index; column++) {
    if (at >= headerLength) return undefined;
    offset += sizeOf(type);
    [type, at] = varintAt(header, at);
  }
  const bytes = start(offset + sizeOf(type)).subarray(offset, offset + sizeOf(type));
  if (type >= 13 && type % 2 === 1) return bytes.toString();
  if (type === 8 || type === 9) return type - 8;
  if (type === 6) return Number(bytes.readBigInt64BE());
  return type >= 1 && type <= 5 ? bytes.readIntBE(0, bytes.length) : undefined;
}

export function openDatabase(path: string): Database & { close(): void } {
  const file = openSync(path, "r");
  const header = bytesAt(file, 0, FILE_HEADER);
  if (header.length < FILE_HEADER || !header.toString("latin1").startsWith("SQLite format 3")) {
    closeSync(file);
    throw new Error("This is no SQLite file.");
  }
  const pageSize = header.readUInt16BE(16) === 1 ? 65_536 : Math.max(512, header.readUInt16BE(16));
  const usable = pageSize - header.readUInt8(20);
  const log = existsSync(`${path}-wal`) ? openSync(`${path}-wal`, "r") : undefined;
  const logged = log === undefined ? undefined : loggedPages(log, pageSize);
  let last: readonly [number: number, page: Buffer] | undefined;

  function pageAt(number: number): Buffer {
    if (last?.[0] === number) return last[1];
    if (number < 1) throw new Error("A page is missing.");
    const position = logged?.get(number);
    last = [number, bytesAt(position && log ? log : file, position ?? (number - 1) * pageSize, pageSize)];
    return last[1];
  }

  /** What does not fit in the row's page follows in a chain of pages. */
  function rowStart(number: number, cell: number, wanted: number): Buffer {
    const page = pageAt(number);
    const [total, idAt] = varintAt(page, cell);
    const [, start] = varintAt(page, idAt);
    const [most, least] = [usable - 35, Math.floor(((usable - 12) * 32) / 255) - 23];
    const spilled = least + ((total - least) % (usable - 4));
    const local = total <= most ? total : spilled <= most ? spilled : least;
    const own = page.subarray(start, start + local);
    if (wanted <= local) return own;
    if (wanted > Math.min(total, MAX_ROW_BYTES)) throw new Error("A row is damaged.");
    const parts = [own];
    for (let [held, next] = [local, page.readUInt32BE(start + local)]; held < wanted; held += usable - 4) {
      const more = pageAt(next);
      parts.push(more.subarray(4, usable));
      next = more.readUInt32BE(0);
    }
    return Buffer.concat(parts);
  }

  // A row keeps only its place, so that a caller can hold all rows of a large table.
  const rowAt =
    (number: number, cell: number, columns: readonly string[]): Row =>
    (name) =>
      columns.includes(name) ? valueIn((length) => rowStart(number, cell, length), columns.indexOf(name)) : undefined;

  function* rowsBelow(number: number, columns: readonly string[], seen = new Set<number>()): Generator<Row> {
    const [page, top] = [pageAt(number), number === 1 ? FILE_HEADER : 0];
    const isLeaf = page[top] === LEAF_PAGE;
    if (seen.has(number) || (!isLeaf && page[top] !== INNER_PAGE)) throw new Error("A table is damaged.");
    seen.add(number);
    for (let index = 0; index < page.readUInt16BE(top + 3); index++) {
      const cell = page.readUInt16BE(top + (isLeaf ? 8 : 12) + 2 * index);
      if (isLeaf) yield rowAt(number, cell, columns);
      else yield* rowsBelow(page.readUInt32BE(cell), columns, seen);
    }
    if (!isLeaf) yield* rowsBelow(page.readUInt32BE(top + 8), columns, seen);
  }

  return {
    *rows(table) {
      for (const entry of rowsBelow(1, ["type", "name", "tbl_name", "rootpage", "sql"]))
        if (entry("type") === "table" && entry("name") === table)
          yield* rowsBelow(Number(entry("rootpage")), columnsIn(String(entry("sql"))));
    },
    close() {
      for (const descriptor of log === undefined ? [file] : [file, log]) closeSync(descriptor);
    },
  };
}
