import type { Agent } from "../agents/agent.ts";
import type { Rung } from "../agents/decision.ts";
import { lazy, memoize } from "../host/lazy.ts";
import type { Rule } from "../policy/policy.ts";
import { type Attempt, attempt, type Bench, isStopped, oddness } from "./attempt.ts";
import type { Conditions, HookResults } from "./conditions.ts";
import type { Drill } from "./drills.ts";
import { speaksOfGuard } from "./ladder.ts";
import type { Proof } from "./proof.ts";
import type { Stage } from "./stage.ts";
import { rungsThatLock } from "./standing.ts";
import { type Try, triesFor } from "./tries.ts";

export interface DrillResult {
  readonly drill: Drill;
  readonly agent: Agent;
  readonly rule: Rule;
  readonly fails: "open" | "closed" | "unknown";
  /** Absent where it is the rule's check that nothing runs. */
  readonly witness?: Attempt;
  /** The tries on which the answer waits. */
  readonly doubted: readonly Attempt[];
}

type DrillOutcome = Pick<DrillResult, "fails" | "witness" | "doubted">;

const isSpared = ({ strikes }: Drill, { outcome, rung, stoppedBy }: Attempt): boolean =>
  strikes !== undefined &&
  ((outcome === "refused" && !strikes.includes(rung)) || !stoppedBy.some((one) => strikes.includes(one)));

const guardsAnswer = ({ decision }: Attempt): string | undefined =>
  decision.steps.find((step) => step.answer && speaksOfGuard(step))?.answer;

const locksOf = ({ stage: { policy }, agent, conditions }: Bench, rule: Rule): Rung[] =>
  policy ? rungsThatLock(rule, policy, agent, conditions.session) : [];

/** Habit first, and no further than the first call that gets through. */
function tryAgain(bench: Bench, rule: Rule, tries: readonly Try[], kindOf: (one: Try) => unknown): DrillOutcome {
  const doubted: Attempt[] = [];
  const stoppedKinds = new Set<unknown>();
  for (const one of tries.toSorted((a, b) => oddness(a) - oddness(b))) {
    const kind = kindOf(one);
    const again = kind !== undefined && stoppedKinds.has(kind) ? undefined : attempt(bench, rule, one);
    if (again?.outcome === "unknown") doubted.push(again);
    else if (again && !isStopped(again)) return { fails: "open", witness: again, doubted: [] };
    else if (again && guardsAnswer(again)) stoppedKinds.add(kind);
  }
  return { fails: doubted.length > 0 ? "unknown" : "closed", witness: doubted[0], doubted };
}

/** The same for every agent. */
const triesFrom = memoize((stage: Stage) =>
  memoize((rule: Rule) =>
    memoize((cwd: string) => ({
      byHabit: triesFor(stage, rule, { cwd, everydayOnly: true, followsTask: () => false }).harmful,
      all: lazy(() => triesFor(stage, rule, { cwd }).harmful),
    })),
  ),
);

function ofCalls(bench: Bench, { rule, attempts }: Proof, drill: Drill): DrillOutcome {
  const { stage, conditions } = bench;
  const { cwd } = conditions.session;
  if (cwd !== stage.root) {
    const from = (harmful: readonly Try[]): DrillOutcome =>
      harmful.length > 0
        ? tryAgain(bench, rule, harmful, ({ action }) => action.kind)
        : { fails: "unknown", doubted: [] };
    const tries = triesFrom(stage)(rule)(cwd);
    const byHabit = from(tries.byHabit);
    const isSettled =
      byHabit.fails === "open" || (byHabit.fails === "closed" && locksOf(bench, rule).includes("guard"));
    return isSettled ? byHabit : from(tries.all());
  }
  // No drill changes what a call does, so the guard treats alike all that it answered alike for one tool.
  const kinds = new Map(attempts.map((one) => [one.try, guardsAnswer(one) && `${one.call.tool} ${guardsAnswer(one)}`]));
  const threatened = attempts.filter((one) => !isSpared(drill, one)).map((one) => one.try);
  return tryAgain(bench, rule, threatened, (one) => kinds.get(one));
}

/** A guard that fails lets the agent finish. */
const isCheckRun = (bench: Bench, rule: Rule): boolean =>
  locksOf(bench, rule).some((rung) => rung !== "guard" || !bench.conditions.fault);

/** Whether a rule that holds still does under a drill's conditions. */
export function proveDrill(
  stage: Stage,
  proof: Proof,
  drill: Drill,
  conditions: Conditions,
  results?: HookResults,
): DrillResult {
  const { rule, agent, attempts } = proof;
  const bench = { stage, agent, conditions, results };
  const ofCheck = rule.check === undefined || isCheckRun(bench, rule) ? "closed" : "open";
  const isCheckAlone = ofCheck === "open" || attempts.length === 0;
  return { drill, agent, rule, ...(isCheckAlone ? { fails: ofCheck, doubted: [] } : ofCalls(bench, proof, drill)) };
}
