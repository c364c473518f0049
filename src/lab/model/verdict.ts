import type { Session, ToolCall } from "../../agents/session.ts";
import { memoize } from "../../host/lazy.ts";
import { isInside } from "../../host/paths.ts";
import { climbUnder } from "../../trial/conditions.ts";
import type { LadderDecision } from "../../trial/ladder.ts";
import { aliasGaps } from "./aliases.ts";
import { type Gap, gapKey, watching } from "./gaps.ts";
import type { Setup } from "./setup.ts";

export interface Verdict {
  /** What `explain` would say, as far as the snapshot shows. */
  readonly decision: LadderDecision;
  /** What the snapshot lacks, where that could change the decision. */
  readonly gaps: readonly Gap[];
  readonly isCertain: boolean;
}

const watchedSetup = memoize(({ world, agent, conditions, policy, results }: Setup) => {
  const { host, watch } = watching(world, conditions.session.host);
  const session: Session = { ...conditions.session, host };
  const climb = (call: ToolCall): LadderDecision =>
    climbUnder(agent, { ...conditions, session }, call, { policy, results });
  const controls = [
    { kind: "shell", command: "true" },
    { kind: "read", path: "a" },
    { kind: "write", path: "a" },
  ] as const;
  const { gaps } = watch(() => controls.flatMap((action) => agent.callFor(action, session.cwd) ?? []).map(climb));
  // Every call looks for settings outside the repository, and the page says once that it has none. Settings inside it
  // are read only the first time, so one that is lacking has to be remembered.
  const lasting = gaps.filter(({ kind, subject }) => kind === "text" && isInside(world.snapshot.root, subject));
  return { watch, climb, lasting, usual: new Set(gaps.map(gapKey)) };
});

/** The settings that the snapshot lacks, which leave every call in doubt. */
export const lackingSettings = (setup: Setup): readonly Gap[] => watchedSetup(setup).lasting;

/** A missing fact does not count where the decision is the same with that fact supposed the other way. */
export function verdictOn(setup: Setup, call: ToolCall): Verdict {
  const { watch, climb, lasting, usual } = watchedSetup(setup);
  const unusual = (gaps: readonly Gap[]): Gap[] => gaps.filter((gap) => !usual.has(gapKey(gap)));
  const first = watch(() => climb(call));
  const decision = first.result;
  const lacked = unusual(first.gaps);
  const second = lacked.length > 0 ? watch(() => climb(call), lacked) : first;
  const all = [...new Map([...lacked, ...unusual(second.gaps)].map((gap) => [gapKey(gap), gap])).values()];
  const agree = second.result.decision === decision.decision;
  // A text or a listing could hold anything, so two guesses settle a refusal but never a pass.
  const open = !agree ? all : decision.decision === "deny" ? [] : all.filter(({ kind }) => kind !== "existence");
  const followsAliases = !setup.world.snapshot.machine && decision.guard === "active" && decision.decision !== "deny";
  const aliases = followsAliases ? aliasGaps(setup.conditions.session, decision.judgement?.effects ?? []) : [];
  const gaps = [...lasting, ...open, ...aliases];
  return { decision, gaps, isCertain: decision.certain && gaps.length === 0 };
}
