import { fstatSync, readSync, writeSync } from "node:fs";
import { withTypedPaths } from "../../host/machine/environment.ts";
import { ifPossible } from "./private-files.ts";

export const MAX_PAYLOAD_MB = 32;
const CHUNK_BYTES = 64 * 1024;

const wouldBlock = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === "EAGAIN";
const pause = (): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);

/** The released lines of Node on which the handle is known to work. */
const HAS_PIPE_HANDLE = /^v2[024]\./;

/**
 * A blocking read cannot be given a deadline. `process.stdin` unblocks the pipe, but loading it costs a fifth of Node's
 * whole start, so the same handle is opened directly where Node still offers it.
 */
function unblockInput(): void {
  const internals = process as unknown as { binding(name: string): { Pipe: new (type: 0) => { open(fd: 0): number } } };
  const open = (): number => new (internals.binding("pipe_wrap").Pipe)(0).open(0);
  if (!HAS_PIPE_HANDLE.test(process.version) || ifPossible(open) === undefined) ifPossible(() => process.stdin);
}

/** Standard input: all of it, or what came before the deadline. Undefined past the limit. */
export function readPayload(deadlineMs: number): string | undefined {
  unblockInput();
  const end = Date.now() + deadlineMs;
  const chunks: Buffer[] = [];
  for (let size = 0; size <= MAX_PAYLOAD_MB * 1024 * 1024; ) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let length = 0;
    try {
      length = readSync(0, chunk, 0, CHUNK_BYTES, null);
    } catch (error) {
      const isTerminal = !wouldBlock(error) || fstatSync(0).isCharacterDevice();
      if (!isTerminal && Date.now() < end) {
        pause();
        continue;
      }
    }
    if (length === 0) return Buffer.concat(chunks).toString();
    chunks.push(chunk.subarray(0, length));
    size += length;
  }
  return undefined;
}

export function writeAll(fd: number, text: string): void {
  const bytes = Buffer.from(withTypedPaths(text));
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (error) {
      if (!wouldBlock(error)) throw error;
      pause();
    }
  }
}
