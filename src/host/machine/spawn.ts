import type * as ChildProcess from "node:child_process";
import process from "node:process";

export interface SpawnOptions {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly timeout: number;
  readonly maxBuffer: number;
  readonly killSignal: "SIGKILL";
}

interface Ended {
  readonly status: number | null;
  readonly output?: readonly (Buffer | null)[] | null;
  readonly error?: unknown;
}

const SIGKILL = 9;
/** The versions of Node on which the binding is known to take these fields. */
const HAS_BINDING = /^v2[0-2]\./;

// Loaded late because most calls of the guard start no program.
export const childProcess = (): typeof ChildProcess => require("node:child_process");

/**
 * `spawnSync`. Its module loads all of Node's streams and sockets, which takes a sixth of Node's whole start, so this
 * goes straight to the binding behind it.
 */
export function spawnAndWait(file: string, args: readonly string[], options: SpawnOptions, input: string): Ended {
  // Only the module refuses an argument that a null character would cut short.
  if (!HAS_BINDING.test(process.version) || args.some((arg) => arg.includes("\0")))
    return childProcess().spawnSync(file, args, { ...options, input });
  const internals = process as unknown as { binding(name: string): { spawn(options: object): Ended } };
  const output = { type: "pipe", readable: false, writable: true };
  const ended = internals.binding("spawn_sync").spawn({
    ...options,
    file,
    args: [file, ...args],
    envPairs: Object.entries(options.env).map(([name, value]) => `${name}=${value}`),
    killSignal: SIGKILL,
    stdio: [{ type: "pipe", readable: true, writable: false, input: Buffer.from(input) }, output, output],
  });
  return ended.output ? ended : { status: null, error: `${file} did not start (error ${ended.error})` };
}
