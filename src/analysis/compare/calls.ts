import type { Action } from "../../effects/action.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Answer } from "../../knowledge/agents/decision.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { groupsOf } from "../../syntax/formats/groups.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { climbLadder, type LadderDecision } from "../decide/ladder.ts";
import { NOTABLE } from "./candidates.ts";
import { onBoth, type Sides } from "./sides.ts";

export interface Standing {
  readonly decision: Answer;
  readonly by: string;
  readonly at?: Place;
}

/** Calls that get another answer, all for the same reason. */
export interface CallChange extends Sides<Standing> {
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
function standingOf({ decision, by, at, sandboxStops: [stop] }: LadderDecision): Standing {
  return decision === "allow" && stop ? { decision: "deny", by: "the sandbox", at: stop.at } : { decision, by, at };
}

const FREEDOM = { deny: 0, ask: 1, allow: 2 };

function changesIn(agent: Agent, sides: Sides, actions: readonly Action[], when: Circumstance = {}): CallChange[] {
  const sessions = onBoth(sides, (session): Session => ({ ...session, ...when }));
  return actions.flatMap((witness): CallChange | [] => {
    const action =
      "path" in witness
        ? { ...witness, path: witness.path.replace(/^~(?=\/)/, sides.after.host.home ?? "~") }
        : witness;
    const call = agent.callFor(action, sides.after.cwd);
    if (!call) return [];
    const decisions = onBoth(sessions, (session) => climbLadder(agent, session, call));
    const { before, after } = onBoth(decisions, standingOf);
    if (before.decision === after.decision) return [];
    const direction = FREEDOM[after.decision] > FREEDOM[before.decision] ? "looser" : "stricter";
    return { direction, witness, before, after, ...when, certain: decisions.before.certain && decisions.after.certain };
  });
}

/** The reason is the line that decides. Where no line does, the words vary with the call, and say nothing new. */
const reasonOf = ({ decision, at, by }: Standing): unknown => [decision, at && by];

/** A mode that refuses all it would have asked still puts a lock's question, so adding that lock loosens nothing. */
const isModeAgainstLock = ({ before, after }: CallChange): boolean =>
  [before, after].every(({ decision, at }) => (at ? decision === "ask" : decision === "deny"));

/** One witness for each reason. Other modes and `subagents` add only what the usual session does not show. */
export function callChanges(
  agent: Agent,
  sides: Sides,
  candidates: readonly Action[],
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
    !usual.some(
      ({ before, after }) =>
        (before.at && before.by === change.before.by) || (after.at && after.by === change.after.by),
    );
  return groupsOf([...usual, ...unusual.filter(isNew)], ({ before, after, subagent }) => [
    reasonOf(before),
    reasonOf(after),
    subagent,
  ]).map(([first]) => first);
}
