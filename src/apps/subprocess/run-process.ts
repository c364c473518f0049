import { spawn } from "node:child_process";
import process from "node:process";
import type { HookLaunch, HookOutcome } from "../../knowledge/agents/decision.ts";

export interface ProcessOptions {
  /** What it inherits, before its own variables. By default, this process's environment. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Puts something round it, such as a sandbox. */
  readonly wrap?: (launch: HookLaunch) => HookLaunch;
  /** Lowers its own time limit. */
  readonly maxMs?: number;
  readonly signal?: AbortSignal;
}

export interface ProcessRun extends HookOutcome {
  /** It was killed for printing more than the limit. */
  readonly flooded?: boolean;
}

const MAX_OUTPUT_CHARACTERS = 4 * 1024 * 1024;
const MAX_TIMER_MS = 2 ** 31 - 1;
/** How long a child that outlives it may keep its output open. */
const LINGER_MS = 200;
export const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Each leads a process group of its own, which Ctrl-C would not reach. */
const running = new Set<() => void>();

function killAll(): void {
  for (const kill of running) kill();
}

function onSignal(signal: NodeJS.Signals): void {
  killAll();
  // An earlier listener may have ended them all, and so removed this one.
  if (process.listeners(signal).some((listener) => listener !== onSignal)) return;
  process.off(signal, onSignal);
  process.kill(process.pid, signal);
}

function track(kill: () => void, isRunning: boolean): void {
  if (isRunning) running.add(kill);
  else running.delete(kill);
  if (running.size !== Number(isRunning)) return;
  const change = isRunning ? "on" : "off";
  process[change]("exit", killAll);
  for (const signal of ENDING_SIGNALS) process[change](signal, onSignal);
}

/** Runs a hook, a check, a command or a client to its end, and leaves none of its children behind. Never rejects. */
export function runProcess(asked: HookLaunch, options: ProcessOptions = {}): Promise<ProcessRun> {
  const { argv, cwd, env, stdin, timeoutMs } = options.wrap?.(asked) ?? asked;
  const [program = "", ...args] = argv;
  const run = new Promise<ProcessRun>((resolve) => {
    const child = spawn(program, args, { cwd, env: { ...(options.env ?? process.env), ...env }, detached: true });
    const output = { stdout: "", stderr: "" };
    const kill = (): void => {
      try {
        if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
      } catch {
        // The group is already gone.
      }
    };
    const finish = (how: Partial<ProcessRun>): void => {
      if (!running.has(kill)) return;
      kill();
      track(kill, false);
      clearTimeout(timer);
      options.signal?.removeEventListener("abort", abort);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      resolve({ status: null, ...output, ...how });
    };
    const abort = (): void => finish({});
    let timer = setTimeout(() => finish({ timedOut: true }), Math.min(timeoutMs, options.maxMs ?? MAX_TIMER_MS));
    track(kill, true);
    options.signal?.addEventListener("abort", abort);
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        if (output[name].length + text.length > MAX_OUTPUT_CHARACTERS) finish({ flooded: true });
        else output[name] += text;
      });
    }
    child.on("error", (error) => finish({ stderr: error.message }));
    child.on("close", (status) => finish({ status }));
    child.on("exit", (status) => {
      clearTimeout(timer);
      if (running.has(kill)) timer = setTimeout(() => finish({ status }), LINGER_MS);
    });
    // It need not read its input.
    child.stdin.on("error", () => {}).end(stdin);
    if (options.signal?.aborted) abort();
  });
  return run.catch((error: Error) => ({ status: null, stdout: "", stderr: error.message }));
}
