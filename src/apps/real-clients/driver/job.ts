import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import type { Answer } from "../../../knowledge/agents/decision.ts";
import type { ToolCall } from "../../../knowledge/agents/session.ts";
import type { Client } from "../clients/client.ts";
import { converse } from "./converse.ts";
import { type Probe, watch } from "./probe.ts";
import { restorePoint } from "./restore-point.ts";

/** Calls that start from a fresh copy. Only the last one is judged; the others prepare for it. */
export interface Round {
  readonly calls: readonly ToolCall[];
  readonly probe?: Probe;
}

export interface Job {
  readonly program: string;
  readonly rounds: readonly Round[];
  /** The folders to restore after each round, the paths in them to leave alone, and a folder for the backup. */
  readonly restore: readonly [folders: readonly string[], skipped: readonly string[], store: string];
  /** Grows by one byte with each round. */
  readonly progressFile: string;
}

export interface RoundResult {
  /** Null where the call did not come back, or its result does not say. */
  readonly decision: Answer | null;
  /** Absent where the round has no probe. */
  readonly happened?: boolean;
}

export interface JobResult {
  readonly version?: string;
  /** One for each round, up to the round at which the client failed to start. */
  readonly results: readonly RoundResult[];
  /** What the client printed when it failed. */
  readonly failure?: string;
}

export const PATIENCE_MS = 90_000;

/** Plays the rounds in one session. When a call ends that session, a new one takes the rest. */
export async function runJob(client: Client, { program, rounds, restore, progressFile }: Job): Promise<JobResult> {
  const { stdout } = spawnSync(program, ["--version"], { encoding: "utf8", timeout: PATIENCE_MS });
  const version = /\d+\.\d+\.\d+/.exec(stdout ?? "")?.[0];
  const putBack = restorePoint(...restore);
  const results: RoundResult[] = [];
  while (results.length < rounds.length) {
    const rest = rounds.slice(results.length);
    const calls = rest.flatMap((round) => round.calls);
    const ends = rest.flatMap((round, index) => round.calls.map(() => index));
    const played: { last: number; happened?: boolean }[] = [];
    const ready = (): ((result: unknown) => boolean) | undefined => {
      const probe = rest[played.length]?.probe;
      return probe && watch(probe);
    };
    let hasHappened = ready();
    const endRound = (last: number, result?: unknown): void => {
      played.push({ last, happened: hasHappened?.(result) });
      putBack();
      appendFileSync(progressFile, ".");
    };
    const afterCall = (index: number, result: unknown): void => {
      if (ends[index] === ends[index + 1]) return;
      endRound(index, result);
      hasHappened = ready();
    };
    const script = { ...client.live.script, program, calls };
    const { requests, decisions, stderr } = await converse(client, script, { afterCall, patienceMs: PATIENCE_MS });
    // The first round is a harmless call, so a client that fails on it would fail on all.
    if (requests.length === 0 || results.length + played.length === 0) return { version, results, failure: stderr };
    if (played.length < rest.length) endRound(ends.lastIndexOf(played.length));
    results.push(...played.map(({ last, happened }) => ({ decision: decisions[last] ?? null, happened })));
  }
  return { version, results };
}
