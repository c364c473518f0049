import { fstatSync, readSync, writeSync } from "node:fs";
import { ifPossible } from "../../host/if-possible.ts";
import { withTypedPaths } from "../../host/machine/environment.ts";

export const MAX_PAYLOAD_MB = 32;
const MAX_PAYLOAD_BYTES = MAX_PAYLOAD_MB * 1024 * 1024;

const wouldBlock = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === "EAGAIN";
const pause = (): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);

/** The released lines of Node on which the handle is known to work. */
const WITH_PIPE_HANDLE = ["v20.", "v22.", "v24."];

/**
 * A blocking read cannot be given a deadline. `process.stdin` unblocks the pipe, but loading it costs a fifth of Node's
 * whole start, so the same handle is opened directly where Node still offers it.
 */
function unblockInput(): void {
  const internals = process as unknown as { binding(name: string): { Pipe: new (type: 0) => { open(fd: 0): number } } };
  const open = (): number => new (internals.binding("pipe_wrap").Pipe)(0).open(0);
  if (!WITH_PIPE_HANDLE.includes(process.version.slice(0, 4)) || ifPossible(open) === undefined)
    ifPossible(() => process.stdin);
}

/** Standard input: all of it, or what came before the deadline. Undefined past the limit. */
export function readPayload(deadlineMs = 3000): string | undefined {
  unblockInput();
  const end = Date.now() + deadlineMs;
  let bytes = Buffer.alloc(64 * 1024);
  for (let size = 0; size <= MAX_PAYLOAD_BYTES; ) {
    if (size === bytes.length) bytes = Buffer.concat([bytes], 2 * size);
    let length = 0;
    try {
      length = readSync(0, bytes, size, bytes.length - size, null);
    } catch (error) {
      const isTerminal = !wouldBlock(error) || fstatSync(0).isCharacterDevice();
      if (!isTerminal && Date.now() < end) {
        pause();
        continue;
      }
    }
    if (length === 0) return bytes.toString("utf8", 0, size);
    size += length;
  }
  return undefined;
}

export function writeAll(fd: number, text: string): void {
  if (text === "") return;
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
