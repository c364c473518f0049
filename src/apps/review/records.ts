import type { Database } from "../../host/database.ts";
import { closeSync, openSync, readFileSync, readSync } from "../../host/machine/fs.ts";
import { openDatabase } from "../../host/machine/sqlite-file.ts";
import { jsonIn } from "../../syntax/formats/record.ts";

const FIRST_READ = 64 * 1024;
const CHUNK = 1024 * 1024;
/** Far above a line with a screenshot in it. A longer one counts as damaged. */
const MAX_RECORD_BYTES = 64 * 1024 * 1024;
const NEWLINE = 10;
const CLOSING_BRACE = 125;
/** A record's type is among its first fields. */
const HEAD_BYTES = 600;

/** `value` is undefined for a line that is not JSON. `bytes` is how far into the file the record ends. */
export type Visitor = (value: unknown, line: number, bytes: number) => "stop" | undefined;

/** A line that was cut short is parsed all the same, so that it counts as damaged. */
const isSkipped = (line: Buffer, unneeded: RegExp | undefined): boolean =>
  line.at(-1) === CLOSING_BRACE && unneeded?.test(line.toString("latin1", 0, HEAD_BYTES)) === true;

function visitLines(descriptor: number, unneeded: RegExp | undefined, visit: Visitor): void {
  let [line, bytes, held] = [0, 0, 0];
  /** The start of a line that goes on in the next chunk. */
  let parts: Buffer[] = [];
  const endLine = (last: Buffer): "stop" | undefined => {
    const length = held + last.length;
    const whole = length > MAX_RECORD_BYTES ? Buffer.from("{") : held > 0 ? Buffer.concat([...parts, last]) : last;
    const text = isSkipped(whole, unneeded) ? "" : whole.toString();
    [line, bytes, held, parts] = [line + 1, bytes + length + 1, 0, []];
    return text.trim() === "" ? undefined : visit(jsonIn(text), line, bytes);
  };
  // Most files of a client that keeps all projects together are left after their first line.
  let buffer = Buffer.allocUnsafe(FIRST_READ);
  for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
    const chunk = buffer.subarray(0, size);
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      if (endLine(chunk.subarray(start, end))) return;
      start = end + 1;
    }
    held += size - start;
    if (held <= MAX_RECORD_BYTES) parts.push(Buffer.from(chunk.subarray(start)));
    if (size === FIRST_READ) buffer = Buffer.allocUnsafe(CHUNK);
  }
  endLine(Buffer.alloc(0));
}

/** Visits the records of a transcript, holding one at a time. False if the file cannot be opened. */
export function visitRecords(path: string, size: number, unneeded: RegExp | undefined, visit: Visitor): boolean {
  let descriptor: number;
  try {
    descriptor = openSync(path, "r");
  } catch {
    return false;
  }
  try {
    if (!path.endsWith(".json")) visitLines(descriptor, unneeded, visit);
    else visit(size > MAX_RECORD_BYTES ? undefined : jsonIn(readFileSync(descriptor, "utf8")), 1, size);
    return true;
  } finally {
    closeSync(descriptor);
  }
}

/** False if the file cannot be read to the end of the work, as when it is damaged, or changes meanwhile. */
export function withDatabase(path: string, work: (database: Database) => void): boolean {
  let database: ReturnType<typeof openDatabase> | undefined;
  try {
    database = openDatabase(path);
    work(database);
    return true;
  } catch {
    return false;
  } finally {
    database?.close();
  }
}
