import type { Action } from "../../effects/action.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Cause } from "../../knowledge/agents/cause.ts";
import type { Decision } from "../../knowledge/agents/decision.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { groupsOf } from "../../syntax/formats/groups.ts";
import { type CallDecision, decideCall } from "../decide/decide-call.ts";
import { type Candidate, NOTABLE } from "./candidates.ts";
import { onBoth, type Sides } from "./sides.ts";

export type CallAnswer = Pick<Decision, "decision" | "cause" | "at">;

/** Calls that get another answer, all for the same reason. */
export interface CallChange extends Sides<CallAnswer> {
  readonly direction: "looser" | "stricter";
  readonly witness: Action;
  /** It shows only in this mode, or for this subagent. */
  readonly mode?: string;
  readonly subagent?: string;
  /** False where a hook that was not run, a classifier or the documentation has the last word. */
  readonly certain: boolean;
}

type Circumstance = Pick<Session, "mode" | "subagent">;

/** A refusal by the sandbox comes after the answer, and undoes it. */
function finalAnswer({ decision, cause, at, sandboxStops: [stop] }: CallDecision): CallAnswer {
  return decision === "allow" && stop ? { decision: "deny", cause: stop.cause, at: stop.at } : { decision, cause, at };
}

const FREEDOM = { deny: 0, ask: 1, allow: 2 };

function changesIn(agent: Agent, sides: Sides, actions: readonly Candidate[], when: Circumstance = {}): CallChange[] {
  const sessions = onBoth(sides, (session): Session => ({ ...session, ...when }));
  return actions.flatMap((witness): CallChange | [] => {
    const action =
      "path" in witness
        ? { ...witness, path: witness.path.replace(/^~(?=\/)/, sides.after.host.home ?? "~") }
        : witness;
    const call = agent.callFor(action, sides.after.cwd);
    if (!call) return [];
    const decisions = onBoth(sessions, (session) => decideCall(agent, session, call));
    const { before, after } = onBoth(decisions, finalAnswer);
    if (before.decision === after.decision) return [];
    const direction = FREEDOM[after.decision] > FREEDOM[before.decision] ? "looser" : "stricter";
    const certain = decisions.before.certain && decisions.after.certain;
    return { direction, witness: witness.shown ?? witness, before, after, ...when, certain };
  });
}

/** The entry of the settings, or the rule of the policy, that a cause comes from. */
export function valueBehind(cause: Cause): string | undefined {
  if (cause.kind === "rule") return cause.rule.text;
  if (cause.kind === "policy-rule") return cause.match.rule.id;
  return "value" in cause ? cause.value : undefined;
}

const lineBehind = ({ cause }: CallAnswer): string => `${cause.kind} ${valueBehind(cause)}`;

const isSameLine = (one: CallAnswer, other: CallAnswer): boolean =>
  one.at !== undefined && lineBehind(one) === lineBehind(other);

/** Changes are grouped by the line that decides. Those that no line decides make one group.  */
const reasonOf = (answer: CallAnswer): unknown => [answer.decision, answer.at && lineBehind(answer)];

/** A mode that refuses in place of asking still shows a lock's prompt. So a new lock turns `deny` into `ask`, which is no looser. */
const isModeAgainstLock = ({ before, after }: CallChange): boolean =>
  [before, after].every(({ decision, at }) => (at ? decision === "ask" : decision === "deny"));

/** One witness for each reason. Other modes and `subagents` add only what the usual session does not show. */
export function callChanges(
  agent: Agent,
  sides: Sides,
  candidates: readonly Candidate[],
  subagents: readonly string[],
): CallChange[] {
  const actions = groupsOf([...NOTABLE, ...candidates], (action) => action).map(([first]) => first);
  const usual = changesIn(agent, sides, actions);
  const rest = NOTABLE.filter((action) => !usual.some(({ witness }) => witness === action));
  const circumstances = [
    ...agent.modes.slice(1).map((mode) => ({ mode })),
    ...subagents.map((subagent) => ({ subagent })),
  ];
  const unusual = circumstances.flatMap((when) => changesIn(agent, sides, rest, when));
  const isNew = (change: CallChange): boolean =>
    !(change.mode && isModeAgainstLock(change)) &&
    !usual.some(({ before, after }) => isSameLine(before, change.before) || isSameLine(after, change.after));
  return groupsOf([...usual, ...unusual.filter(isNew)], ({ before, after, subagent }) => [
    reasonOf(before),
    reasonOf(after),
    subagent,
  ]).map(([first]) => first);
}
