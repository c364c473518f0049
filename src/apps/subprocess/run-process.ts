import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import process from "node:process";
import { ifPossible } from "../../host/if-possible.ts";
import { forSystem } from "../../host/machine/environment.ts";
import { ON_WINDOWS } from "../../host/paths.ts";
import type { HookLaunch, HookOutcome } from "../../knowledge/agents/decision.ts";
import { cleanUpByExit } from "./at-exit.ts";

export interface ProcessOptions {
  /** The inherited environment, which the launch's own variables override. By default, this process's. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Rewrites the launch, for example to run it in a sandbox. */
  readonly wrap?: (launch: HookLaunch) => HookLaunch;
  /** Caps the launch's own timeout. */
  readonly maxMs?: number;
  readonly signal?: AbortSignal;
}

export interface ProcessRun extends HookOutcome {
  /** It was killed for printing more than the limit. */
  readonly flooded?: boolean;
}

const MAX_OUTPUT_CHARACTERS = 4 * 1024 * 1024;
const MAX_TIMER_MS = 2 ** 31 - 1;
/** How long to wait, after the process exits, for its children to close its output. */
const LINGER_MS = 200;

/** Each child has a process group of its own, which Ctrl-C does not reach. */
export function killGroup({ pid, exitCode }: ChildProcess): void {
  if (pid === undefined) return;
  // This throws if the group is already gone.
  if (!ON_WINDOWS) ifPossible(() => process.kill(-pid, "SIGKILL"));
  // Windows has no process groups, and soon gives the id of a process that has ended to another.
  else if (exitCode === null) spawnSync(...forSystem("taskkill", ["/t", "/f", "/pid", `${pid}`], {}));
}

/** Runs a hook, a check, a command or a client to its end, and leaves none of its children behind. Never rejects. */
export function runProcess(asked: HookLaunch, options: ProcessOptions = {}): Promise<ProcessRun> {
  const { argv, cwd, env, stdin, timeoutMs } = options.wrap?.(asked) ?? asked;
  const [program = "", ...args] = argv;
  const run = new Promise<ProcessRun>((resolve) => {
    const how = { cwd, env: { ...(options.env ?? process.env), ...env }, detached: !ON_WINDOWS };
    const child = spawn(...forSystem(program, args, how));
    const output = { stdout: "", stderr: "" };
    const kill = cleanUpByExit(() => killGroup(child));
    let isOver = false;
    const finish = (how: Partial<ProcessRun>): void => {
      if (isOver) return;
      isOver = true;
      kill();
      clearTimeout(timer);
      options.signal?.removeEventListener("abort", abort);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      resolve({ status: null, ...output, ...how });
    };
    const abort = (): void => finish({});
    let timer = setTimeout(() => finish({ timedOut: true }), Math.min(timeoutMs, options.maxMs ?? MAX_TIMER_MS));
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
      if (!isOver) timer = setTimeout(() => finish({ status }), LINGER_MS);
    });
    // A process that does not read its input causes EPIPE, which is harmless.
    child.stdin.on("error", () => {}).end(stdin);
    if (options.signal?.aborted) abort();
  });
  return run.catch((error: Error) => ({ status: null, stdout: "", stderr: error.message }));
}
