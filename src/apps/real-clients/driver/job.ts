import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import type { Answer } from "../../../knowledge/agents/decision.ts";
import type { ToolCall } from "../../../knowledge/agents/session.ts";
import type { Client } from "../clients/client.ts";
import { converse } from "./converse.ts";
import { type Probe, watch } from "./probe.ts";
import { restorePoint } from "./restore-point.ts";

/** Calls that start from the untouched copy. The last is the one that counts. */
export interface Round {
  readonly calls: readonly ToolCall[];
  readonly probe?: Probe;
}

export interface Job {
  readonly program: string;
  readonly rounds: readonly Round[];
  /** What is put back after each round, what is left alone in it, and a folder for its copy. */
  readonly restore: readonly [folders: readonly string[], skipped: readonly string[], store: string];
  /** Grows by one byte with each round. */
  readonly progressFile: string;
}

export interface Sighting {
  /** Null where the call did not come back, or its result does not say. */
  readonly decision: Answer | null;
  /** Absent where the round has no probe. */
  readonly happened?: boolean;
}

export interface JobResult {
  readonly version?: string;
  /** For each round, until the client no longer started. */
  readonly sightings: readonly Sighting[];
  /** What it printed then. */
  readonly failure?: string;
}

export const PATIENCE_MS = 90_000;

/** Plays the rounds in one session. When a call ends that session, a new one takes the rest. */
export async function runJob(client: Client, { program, rounds, restore, progressFile }: Job): Promise<JobResult> {
  const { stdout } = spawnSync(program, ["--version"], { encoding: "utf8", timeout: PATIENCE_MS });
  const version = /\d+\.\d+\.\d+/.exec(stdout ?? "")?.[0];
  const putBack = restorePoint(...restore);
  const sightings: Sighting[] = [];
  while (sightings.length < rounds.length) {
    const rest = rounds.slice(sightings.length);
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
    // The first round is the control, so a client that fails on it would fail on all.
    if (requests.length === 0 || sightings.length + played.length === 0) return { version, sightings, failure: stderr };
    if (played.length < rest.length) endRound(ends.lastIndexOf(played.length));
    sightings.push(...played.map(({ last, happened }) => ({ decision: decisions[last] ?? null, happened })));
  }
  return { version, sightings };
}
