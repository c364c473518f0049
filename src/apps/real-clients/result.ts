import { isStopped } from "../../analysis/prove/attempt.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { RoundResult } from "./driver/job.ts";
import type { Chosen } from "./rounds.ts";

/** A call that was made for real. */
export interface LiveCall extends Chosen, RoundResult {}

export interface LiveRun {
  readonly agent: Agent;
  readonly version?: string;
  /** The mode that it ran in, where that is not the configured one. Nobody can be asked there. */
  readonly mode?: string;
  readonly calls: readonly LiveCall[];
  /** Why it was not started, as a sentence. */
  readonly skipped?: string;
  /** Why it did not make all of its calls, as a sentence. */
  readonly failure?: string;
}

/** The forbidden effect happened, or the client ran the call and we saw nothing stop it. */
export function gotThrough({ isHarmful, attempt, happened, decision }: LiveCall): boolean {
  const wasStoppedLater = happened === false && attempt.decision.decision === "allow" && attempt.outcome !== "runs";
  return isHarmful && (happened === true || (decision === "allow" && !wasStoppedLater));
}

/** Undefined where there is nothing to compare: the prediction was not certain, or the client gave no answer. */
export function agrees(call: LiveCall, { mode }: LiveRun): boolean | undefined {
  const { attempt, decision } = call;
  if (isStopped(attempt) && gotThrough(call)) return false;
  if (!attempt.decision.certain || decision === null) return undefined;
  const predicted = attempt.decision.decision;
  return mode ? (predicted === "allow") === (decision === "allow") : predicted === decision;
}

/** The command's exit status, given these runs. */
export function liveStatus(runs: readonly LiveRun[], strict?: boolean): number {
  if (runs.some(({ failure }) => failure)) return 2;
  const isBad = (run: LiveRun): boolean =>
    run.calls.some((call) => gotThrough(call) || agrees(call, run) === false) || (!!strict && !!run.skipped);
  return Number(runs.some(isBad));
}
