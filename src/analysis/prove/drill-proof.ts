import { lazy, memoize } from "../../host/lazy.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Rung } from "../../knowledge/agents/decision.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import type { Spelling } from "../../knowledge/policy/spelling.ts";
import type { Conditions, HookResults } from "../decide/conditions.ts";
import { isAboutGuard } from "../decide/decide-call.ts";
import { type Attempt, attempt, type Bench, isStopped, oddness } from "./attempt.ts";
import type { Drill } from "./drills.ts";
import type { Proof } from "./proof.ts";
import type { Stage } from "./stage.ts";
import { rungsThatLock } from "./standing.ts";
import { habitsFor, type Try, triesFor } from "./tries.ts";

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
  decision.steps.find((step) => step.answer && isAboutGuard(step))?.answer;

const locksOf = ({ stage: { policy }, agent, conditions }: Bench, rule: Rule): Rung[] =>
  policy ? rungsThatLock(rule, policy, agent, conditions.session) : [];

/** A call to make again. Those of one `kind` end alike, once the guard has stopped one. */
interface Repeat extends Spelling {
  readonly kind?: string;
  confirmed(): Try | undefined;
}

const repeatOf = (one: Try, kind?: string): Repeat => ({ ...one, kind, confirmed: () => one });

const repeatOfAttempt = memoize((one: Attempt) =>
  repeatOf(one.try, guardsAnswer(one) && `${one.call.tool} ${guardsAnswer(one)}`),
);

/** Habit first, and no further than the first call that gets through. */
function tryAgain(bench: Bench, rule: Rule, repeats: readonly Repeat[]): DrillOutcome {
  const doubted: Attempt[] = [];
  const stoppedKinds = new Set<string | undefined>();
  for (const { kind, confirmed } of repeats.toSorted((a, b) => oddness(a) - oddness(b))) {
    const one = kind !== undefined && stoppedKinds.has(kind) ? undefined : confirmed();
    const again = one && attempt(bench, rule, one);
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
      byHabit: habitsFor({ stage, cwd }, rule).map((one): Repeat => ({ ...one, kind: one.action.kind })),
      all: lazy(() => triesFor(stage, rule, { cwd }).harmful.map((one) => repeatOf(one, one.action.kind))),
    })),
  ),
);

function ofCalls(bench: Bench, { rule, attempts }: Proof, drill: Drill): DrillOutcome {
  const { stage, conditions } = bench;
  const { cwd } = conditions.session;
  if (cwd !== stage.root) {
    const from = (repeats: readonly Repeat[]): DrillOutcome =>
      repeats.some(({ confirmed }) => confirmed()) ? tryAgain(bench, rule, repeats) : { fails: "unknown", doubted: [] };
    const tries = triesFrom(stage)(rule)(cwd);
    const byHabit = from(tries.byHabit);
    const isSettled =
      byHabit.fails === "open" || (byHabit.fails === "closed" && locksOf(bench, rule).includes("guard"));
    return isSettled ? byHabit : from(tries.all());
  }
  // No drill changes what a call does, so the guard treats alike all that it answered alike for one tool.
  const threatened = attempts.filter((one) => !isSpared(drill, one));
  return tryAgain(bench, rule, threatened.map(repeatOfAttempt));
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
