import { spawn } from "node:child_process";
import process from "node:process";
import type { Hook, HookLaunch, HookOutcome, HookOutcomes } from "../agents/decision.ts";

interface RunOptions {
  /** What the hook inherits, before its own variables. By default, this process's environment. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Puts something round the hook, such as a sandbox. */
  readonly wrap?: (launch: HookLaunch) => HookLaunch;
  /** Lowers the hook's own time limit. */
  readonly maxMs?: number;
  readonly signal?: AbortSignal;
}

interface HookRun extends HookOutcome {
  /** It was killed for printing more than the limit. */
  readonly flooded?: boolean;
}

const MAX_OUTPUT_CHARACTERS = 4 * 1024 * 1024;
const MAX_TIMER_MS = 2 ** 31 - 1;
/** How long a child that outlives the hook may keep its output open. */
const LINGER_MS = 200;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Each hook leads a process group of its own, which Ctrl-C would not reach. */
const running = new Set<() => void>();

function killAll(): void {
  for (const kill of running) kill();
}

function onSignal(signal: NodeJS.Signals): void {
  killAll();
  // An earlier listener may have ended the hooks, and so removed this one.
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
  for (const signal of SIGNALS) process[change](signal, onSignal);
}

/** Runs one hook to its end, and leaves none of its processes behind. Never rejects. */
export function runHook(asked: HookLaunch, options: RunOptions = {}): Promise<HookRun> {
  const { argv, cwd, env, stdin, timeoutMs } = options.wrap?.(asked) ?? asked;
  const [program = "", ...args] = argv;
  const run = new Promise<HookRun>((resolve) => {
    const child = spawn(program, args, { cwd, env: { ...(options.env ?? process.env), ...env }, detached: true });
    const output = { stdout: "", stderr: "" };
    const kill = (): void => {
      try {
        if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
      } catch {
        // The group is already gone.
      }
    };
    const finish = (how: Partial<HookRun>): void => {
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
    // A hook need not read its input.
    child.stdin.on("error", () => {}).end(stdin);
    if (options.signal?.aborted) abort();
  });
  return run.catch((error: Error) => ({ status: null, stdout: "", stderr: error.message }));
}

/**
 * Asks, runs the hooks that the answer lists, and asks again until none is new: what one hook says can lead to another.
 * Hooks that start the same process run once, as in the clients.
 */
export async function withHooksRun<T extends { readonly hooks: readonly Hook[] }>(
  ask: (outcomes: HookOutcomes) => T,
  options: RunOptions = {},
): Promise<T> {
  const outcomes = new Map<string, HookOutcome>();
  const runs = new Map<string, Promise<HookRun>>();
  for (;;) {
    const answer = ask(outcomes);
    const fresh = answer.hooks.flatMap(({ id, launch }) => (launch && !outcomes.has(id) ? { id, launch } : []));
    if (fresh.length === 0) return answer;
    await Promise.all(
      fresh.map(async ({ id, launch }) => {
        const key = JSON.stringify(launch);
        const run = runs.get(key) ?? runHook(launch, options);
        runs.set(key, run);
        outcomes.set(id, await run);
      }),
    );
  }
}
