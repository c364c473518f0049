import { decideUnder } from "../../../analysis/decide/conditions.ts";
import type { CallDecision } from "../../../analysis/decide/decide-call.ts";
import { plainCalls } from "../../../analysis/prove/plain-calls.ts";
import { userConfigFiles } from "../../../effects/git/hooks.ts";
import { memoize } from "../../../host/lazy.ts";
import { isInside } from "../../../host/paths.ts";
import type { Session, ToolCall } from "../../../knowledge/agents/session.ts";
import { aliasGaps } from "./aliases.ts";
import { type Gap, gapKey, watching } from "./gaps.ts";
import type { Setup } from "./setup.ts";

export interface Prediction {
  /** What `explain` would say, as far as the snapshot shows. */
  readonly decision: CallDecision;
  /** What the snapshot lacks, where that could change the decision. */
  readonly gaps: readonly Gap[];
  readonly isCertain: boolean;
}

const MAX_ROUNDS = 5;

const watchedSetup = memoize(({ world, agent, conditions, results }: Setup) => {
  const { host, watch } = watching(world, conditions.session.host);
  const session: Session = { ...conditions.session, host };
  // A remembered verdict would ask the host nothing, and so show no gap.
  const decide = (call: ToolCall): CallDecision =>
    decideUnder(agent, { ...conditions, session }, call, { results, inBulk: false });
  const { gaps } = watch(() => plainCalls(agent, session.cwd).map(decide));
  // Every call looks for settings outside the repository, and the page says once that it has none. Settings inside it
  // are read only the first time, so one that is lacking has to be remembered.
  const lasting = gaps.filter(({ kind, subject }) => kind === "text" && isInside(world.snapshot.root, subject));
  // Every deletion asks the user's git settings where the hooks are.
  const ofGit = userConfigFiles(world.snapshot.home).map((subject): Gap => ({ kind: "text", subject }));
  return { watch, decide, lasting, usual: new Set([...gaps, ...ofGit].map(gapKey)) };
});

/** The settings that the snapshot lacks, which leave every call in doubt. */
export const lackingSettings = (setup: Setup): readonly Gap[] => watchedSetup(setup).lasting;

/** Decides a call from the snapshot. A fact that the snapshot lacks is no gap if the decision is the same either way. */
export function predict(setup: Setup, call: ToolCall): Prediction {
  if (setup.world.isDisk) {
    const decision = decideUnder(setup.agent, setup.conditions, call, { results: setup.results, inBulk: false });
    return { decision, gaps: [], isCertain: decision.certain };
  }
  const { watch, decide, lasting, usual } = watchedSetup(setup);
  const unusual = (gaps: readonly Gap[]): Gap[] => gaps.filter((gap) => !usual.has(gapKey(gap)));
  const first = watch(() => decide(call));
  let { result: decision } = first;
  const lacked = new Map(unusual(first.gaps).map((gap) => [gapKey(gap), gap]));
  let agree = true;
  // Supposing one fact can lead to asking for the next, as when a search gets past the first file.
  for (let [round, supposed] = [0, 0]; agree && supposed < lacked.size; round++) {
    supposed = lacked.size;
    const { result, gaps } = watch(() => decide(call), [...lacked.values()]);
    for (const gap of unusual(gaps)) lacked.set(gapKey(gap), gap);
    agree = result.decision === decision.decision && round < MAX_ROUNDS;
    // A refusal stands either way, but a text that is unknown can make the wrong rung seem to give it.
    const lacksOnlyText = [...lacked.values()].every(({ kind }) => kind === "text" || kind === "git");
    if (agree && lacksOnlyText && result.decision === "deny") decision = result;
  }
  const all = [...lacked.values()];
  // A text or a listing could hold anything, so guesses settle a refusal but never a pass.
  const open = !agree ? all : decision.decision === "deny" ? [] : all.filter(({ kind }) => kind !== "existence");
  const followsAliases = !setup.world.snapshot.machine && decision.guard === "active" && decision.decision !== "deny";
  const aliases = followsAliases ? aliasGaps(setup.conditions.session, decision.judgement?.effects ?? []) : [];
  const gaps = [...lasting, ...open, ...aliases];
  return { decision, gaps, isCertain: decision.certain && gaps.length === 0 };
}
