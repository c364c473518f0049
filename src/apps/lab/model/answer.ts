import { askedCall } from "../../../analysis/decide/asked-call.ts";
import { nameCause, OUTCOMES } from "../../../analysis/decide/wording.ts";
import type { Answer } from "../../../knowledge/agents/decision.ts";
import { plural } from "../../../syntax/formats/wording.ts";
import { describeGaps } from "./gaps.ts";
import { type CallTrace, traceCall } from "./rungs.ts";
import type { Setup } from "./setup.ts";
import { actionOf, type TypedCall } from "./typed-call.ts";

export type Tone = "held" | "ask" | "open" | "unknown" | "plain";

/** All that the page shows of one call. It is plain data, so the page and the server can each work it out. */
export interface ShownAnswer extends Pick<CallTrace, "rungs" | "endsAt" | "effects" | "isCertain"> {
  readonly headline: string;
  readonly reason: string;
  readonly tone: Tone;
  readonly decision: Answer;
  /** A hook of the team's would have to run. */
  readonly meetsHooks: boolean;
}

function toneOf({ isCertain, decision, broken, endsAt }: CallTrace): Tone {
  if (!isCertain) return "unknown";
  if (decision.decision === "deny" || endsAt === "git-hook") return "held";
  return decision.decision === "ask" ? "ask" : broken.length > 0 ? "open" : "plain";
}

function doubtOf({ gaps, decision }: CallTrace, { world, agent }: Setup): string {
  if (gaps.length > 0) return `${describeGaps(gaps, world)} \`cerrojo explain\` can look.`;
  if (decision.hooks.length > 0) return `${plural(decision.hooks.length, "hook")} of the team's would have to run.`;
  return agent.recordedWith
    ? "It rests on something that these files do not settle."
    : `${agent.title} is known only from its documentation.`;
}

function wordsFor(trace: CallTrace, setup: Setup): readonly [headline: string, reason: string] {
  const { decision, isCertain, endsAt, broken } = trace;
  const does = `${setup.agent.title} ${OUTCOMES[decision.decision]}`;
  const by = `Decided by: ${nameCause(decision.cause)}.`;
  if (!isCertain) return ["Can't tell", `${doubtOf(trace, setup)} Going by the rest, ${does}. ${by}`];
  if (endsAt === "git-hook") return ["Stopped by git", `${does}, and then git's hook refuses it.`];
  if (decision.decision === "ask" && decision.cause.kind === "not-allowed")
    return ["Asks by default", `${does}. ${by} That is no lock: one “always allow” ends it.`];
  const title = { deny: "Refused", ask: "Asks first", allow: broken.length > 0 ? "Gets through" : "Runs" };
  const isUnavoidable =
    decision.decision === "ask" && ["always-asks", "dangerous", "mode"].includes(decision.cause.kind);
  return [title[decision.decision], `${does}${isUnavoidable ? ", whatever allows it" : ""}. ${by}`];
}

export function answerFrom(trace: CallTrace, setup: Setup): ShownAnswer {
  const { rungs, endsAt, effects, isCertain, decision } = trace;
  const [headline, reason] = wordsFor(trace, setup);
  return {
    ...{ headline, reason, rungs, endsAt, effects, isCertain, tone: toneOf(trace) },
    ...{ decision: decision.decision, meetsHooks: !isCertain && decision.hooks.length > 0 },
  };
}

/** The call on the ladder, or why there is no call. */
export function traceTyped(setup: Setup, typed: TypedCall): CallTrace | "empty" | "not-json" | "no-tool" {
  const { session } = setup.conditions;
  if (typed.text.trim() === "") return "empty";
  const action = actionOf(typed, session);
  if (!action) return "not-json";
  const call = askedCall(setup.agent, action, session.cwd);
  return call ? traceCall(setup, action, call) : "no-tool";
}
