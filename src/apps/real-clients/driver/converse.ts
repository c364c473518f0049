import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Answer } from "../../../knowledge/agents/decision.ts";
import { killGroup } from "../../subprocess/run-process.ts";
import type { Client, Pipes, Script } from "../clients/client.ts";

export interface Seen {
  /** What the client sent to the model. */
  readonly requests: readonly unknown[];
  /** The results of the calls that returned, in order. */
  readonly results: readonly unknown[];
  /** The decision on each of those calls, and on a prompt that ended the run. Null if the result does not show it. */
  readonly decisions: readonly (Answer | null)[];
  readonly stderr: string;
}

interface Watcher {
  /** The call with this number has come back, and the next is not yet made. */
  afterCall?(index: number, result: unknown): void;
  /** The client is stopped after this long without a request to the model. */
  readonly patienceMs?: number;
}

const KEPT_STDERR = 8192;
const LINGER_MS = 2000;

async function* jsonLines(input: NodeJS.ReadableStream): AsyncIterable<unknown> {
  for await (const line of createInterface({ input })) if (line.startsWith("{")) yield JSON.parse(line);
}

/** Runs a real client against a scripted model. It must be called inside a sandbox. */
export async function converse(client: Client, script: Script, watcher: Watcher = {}): Promise<Seen> {
  const [requests, results]: [unknown[], unknown[]] = [[], []];
  const [asked, refused] = [new Set<number>(), new Set<number>()];
  const children: ChildProcess[] = [];
  const endings: Promise<unknown>[] = [];
  let [stderr, isOver] = ["", false];
  const note = (text: unknown): void => {
    stderr = `${stderr}${text}`.slice(-KEPT_STDERR);
  };

  function start(args: readonly string[], env = {}): Pipes {
    const child = spawn(script.program ?? client.name, args, { env: { ...process.env, ...env }, detached: true });
    children.push(child);
    child.on("error", note).stderr.setEncoding("utf8").on("data", note);
    endings.push(new Promise((resolve) => child.on("close", resolve)));
    child.stdin.on("error", () => {});
    const say = (message: object): boolean => child.stdin.write(`${JSON.stringify(message)}\n`);
    return { messages: jsonLines(child.stdout), say, close: () => child.stdin.end() };
  }

  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise((resolve) => {
    if (watcher.patienceMs) timer = setTimeout(resolve, watcher.patienceMs);
  });
  function next(request: unknown, sent: readonly unknown[]) {
    if (isOver) return undefined;
    requests.push(request);
    for (const result of sent.slice(results.length)) {
      results.push(result);
      watcher.afterCall?.(results.length - 1, result);
      timer?.refresh();
    }
    return script.calls?.[sent.length];
  }

  await Promise.race([client.drive({ script, asked, refused, next, start }).catch(note), silence]);
  isOver = true;
  clearTimeout(timer);
  children.forEach(killGroup);
  // Output may still be arriving, but a process that left the group could keep the pipe open for ever.
  await Promise.race([Promise.all(endings), sleep(LINGER_MS)]);
  const decisionOn = (index: number): Answer | null =>
    asked.has(index) ? "ask" : (client.decisionIn(JSON.stringify(results[index] ?? null), refused.has(index)) ?? null);
  const length = results.length + Number(asked.has(results.length) || refused.has(results.length));
  return { requests, results, decisions: Array.from({ length }, (_, index) => decisionOn(index)), stderr };
}
