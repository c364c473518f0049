import { lazy, memoize } from "../../host/lazy.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Rung } from "../../knowledge/agents/decision.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import type { Spelling } from "../../knowledge/policy/spelling.ts";
import type { Conditions, HookResults } from "../decide/conditions.ts";
import { isAboutGuard } from "../decide/decide-call.ts";
import { type Attempt, attempt, isStopped, oddness, type Prover } from "./attempt.ts";
import type { Drill } from "./drills.ts";
import type { Fixture } from "./fixture.ts";
import { rungsThatLock } from "./installed-locks.ts";
import type { Proof } from "./proof.ts";
import { habitsFor, type Try, triesFor } from "./tries.ts";

export interface DrillResult {
  readonly drill: Drill;
  readonly agent: Agent;
  readonly rule: Rule;
  readonly fails: "open" | "closed" | "unknown";
  /** Absent where it is the rule's check that nothing runs. */
  readonly witness?: Attempt;
  /** The tries whose outcome is not known yet. */
  readonly doubted: readonly Attempt[];
}

type DrillOutcome = Pick<DrillResult, "fails" | "witness" | "doubted">;

const isUnaffected = ({ disables }: Drill, { outcome, rung, stoppedBy }: Attempt): boolean =>
  disables !== undefined &&
  ((outcome === "refused" && !disables.includes(rung)) || !stoppedBy.some((one) => disables.includes(one)));

const guardsAnswer = ({ decision }: Attempt): string | undefined =>
  decision.steps.find((step) => step.answer && isAboutGuard(step))?.answer;

const locksOf = ({ fixture: { policy }, agent, conditions }: Prover, rule: Rule): Rung[] =>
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

/** Tries common spellings first, and stops at the first call that gets through. */
function tryAgain(prover: Prover, rule: Rule, repeats: readonly Repeat[]): DrillOutcome {
  const doubted: Attempt[] = [];
  const stoppedKinds = new Set<string | undefined>();
  for (const { kind, confirmed } of repeats.toSorted((a, b) => oddness(a) - oddness(b))) {
    const one = kind !== undefined && stoppedKinds.has(kind) ? undefined : confirmed();
    const again = one && attempt(prover, rule, one);
    if (again?.outcome === "unknown") doubted.push(again);
    else if (again && !isStopped(again)) return { fails: "open", witness: again, doubted: [] };
    else if (again && guardsAnswer(again)) stoppedKinds.add(kind);
  }
  return { fails: doubted.length > 0 ? "unknown" : "closed", witness: doubted[0], doubted };
}

/** The same for every agent. */
const triesFrom = memoize((fixture: Fixture) =>
  memoize((rule: Rule) =>
    memoize((cwd: string) => ({
      byHabit: habitsFor({ fixture, cwd }, rule).map((one): Repeat => ({ ...one, kind: one.action.kind })),
      all: lazy(() => triesFor(fixture, rule, { cwd }).harmful.map((one) => repeatOf(one, one.action.kind))),
    })),
  ),
);

function ofCalls(prover: Prover, { rule, attempts }: Proof, drill: Drill): DrillOutcome {
  const { fixture, conditions } = prover;
  const { cwd } = conditions.session;
  if (cwd !== fixture.root) {
    const from = (repeats: readonly Repeat[]): DrillOutcome =>
      repeats.some(({ confirmed }) => confirmed())
        ? tryAgain(prover, rule, repeats)
        : { fails: "unknown", doubted: [] };
    const tries = triesFrom(fixture)(rule)(cwd);
    const byHabit = from(tries.byHabit);
    const isSettled =
      byHabit.fails === "open" || (byHabit.fails === "closed" && locksOf(prover, rule).includes("guard"));
    return isSettled ? byHabit : from(tries.all());
  }
  // No drill changes what a call does, so the guard treats alike all that it answered alike for one tool.
  const threatened = attempts.filter((one) => !isUnaffected(drill, one));
  return tryAgain(prover, rule, threatened.map(repeatOfAttempt));
}

/** A guard that fails lets the agent finish. */
const isCheckRun = (prover: Prover, rule: Rule): boolean =>
  locksOf(prover, rule).some((rung) => rung !== "guard" || !prover.conditions.fault);

/** Whether a rule that holds still does under a drill's conditions. */
export function proveDrill(
  fixture: Fixture,
  proof: Proof,
  drill: Drill,
  conditions: Conditions,
  results?: HookResults,
): DrillResult {
  const { rule, agent, attempts } = proof;
  const prover = { fixture, agent, conditions, results };
  const ofCheck = rule.check === undefined || isCheckRun(prover, rule) ? "closed" : "open";
  const isCheckAlone = ofCheck === "open" || attempts.length === 0;
  return { drill, agent, rule, ...(isCheckAlone ? { fails: ofCheck, doubted: [] } : ofCalls(prover, proof, drill)) };
}
