import type * as ChildProcess from "node:child_process";
import { ON_WINDOWS } from "../paths.ts";
import { nodeBinding } from "./internals.ts";

/** Loaded on first use: this module brings in Node's streams and sockets. */
export const childProcess = (): typeof ChildProcess => require("node:child_process");

export interface RunOptions {
  readonly env: Readonly<Record<string, string>>;
  readonly timeout: number;
  readonly killSignal: "SIGKILL";
  readonly maxBuffer: number;
}

export interface Finished {
  /** Null when the program is missing or ran out of time. */
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** What `spawnSync` calls. `error` is an errno, and `output` is by file descriptor. */
interface Spawner {
  spawn(options: object): { status: number | null; error?: number; output: readonly (Buffer | null)[] | null };
}

const SIGKILL = 9;

/** `spawnSync`, without loading its module where that is possible. */
export function runToEnd(program: string, args: readonly string[], options: RunOptions, input: string): Finished {
  const envPairs = Object.entries(options.env).map(([name, value]) => `${name}=${value}`);
  // The system would cut a text at a null byte. The public module refuses it.
  const isPlain = !ON_WINDOWS && ![...args, ...envPairs].some((text) => text.includes("\0"));
  const spawner = isPlain ? nodeBinding<Spawner>("spawn_sync") : undefined;
  if (!spawner) {
    const { status, stdout, stderr, error } = childProcess().spawnSync(program, args, { ...options, input });
    return { status, stdout: stdout ?? Buffer.alloc(0), stderr: String(stderr ?? error) };
  }
  const toUs = { type: "pipe", readable: false, writable: true };
  const { status, output, error } = spawner.spawn({
    ...{ file: program, args: [program, ...args], envPairs },
    ...{ timeout: options.timeout, maxBuffer: options.maxBuffer, killSignal: SIGKILL },
    ...{ detached: false, windowsHide: false, windowsVerbatimArguments: false },
    stdio: [{ type: "pipe", readable: true, writable: false, input: Buffer.from(input) }, toUs, toUs],
  });
  return {
    status,
    stdout: output?.[1] ?? Buffer.alloc(0),
    stderr: String(output?.[2] ?? `${program} did not start (${require("node:util").getSystemErrorName(error)})`),
  };
}
