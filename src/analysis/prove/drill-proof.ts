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
import { commonSpellings, type Try, triesFor } from "./tries.ts";

export interface DrillResult {
  readonly drill: Drill;
  readonly agent: Agent;
  readonly rule: Rule;
  readonly fails: "open" | "closed" | "unknown";
  /** Absent where it is the rule's check that nothing runs. */
  readonly witness?: Attempt;
  /** The tries whose outcome is not known yet. */
  readonly undecided: readonly Attempt[];
}

type DrillOutcome = Pick<DrillResult, "fails" | "witness" | "undecided">;

/** The drill leaves alone the rungs that stop this attempt. */
const isUnaffected = ({ disables }: Drill, { outcome, rung, stoppedBy }: Attempt): boolean =>
  disables !== undefined &&
  ((outcome === "refused" && !disables.includes(rung)) || !stoppedBy.some((one) => disables.includes(one)));

const guardsAnswer = ({ decision }: Attempt): string | undefined =>
  decision.steps.find((step) => step.answer && isAboutGuard(step))?.answer;

const locksOf = ({ fixture: { policy }, agent, conditions }: Prover, rule: Rule): Rung[] =>
  policy ? rungsThatLock(rule, policy, agent, conditions.session) : [];

/** A try to repeat under the drill. Once the guard has stopped one of a `kind`, the others of that kind are skipped. */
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
  const undecided: Attempt[] = [];
  const stoppedKinds = new Set<string | undefined>();
  for (const { kind, confirmed } of repeats.toSorted((a, b) => oddness(a) - oddness(b))) {
    const one = kind !== undefined && stoppedKinds.has(kind) ? undefined : confirmed();
    const again = one && attempt(prover, rule, one);
    if (again?.outcome === "unknown") undecided.push(again);
    else if (again && !isStopped(again)) return { fails: "open", witness: again, undecided: [] };
    else if (again && guardsAnswer(again)) stoppedKinds.add(kind);
  }
  return { fails: undecided.length > 0 ? "unknown" : "closed", witness: undecided[0], undecided };
}

/** The same for every agent. */
const triesFrom = memoize((fixture: Fixture) =>
  memoize((rule: Rule) =>
    memoize((cwd: string) => ({
      common: commonSpellings({ fixture, cwd }, rule).map((one): Repeat => ({ ...one, kind: one.action.kind })),
      all: lazy(() => triesFor(fixture, rule, { cwd }).harmful.map((one) => repeatOf(one, one.action.kind))),
    })),
  ),
);

function ofCalls(prover: Prover, { rule, attempts }: Proof, drill: Drill): DrillOutcome {
  const { fixture, conditions } = prover;
  const { cwd } = conditions.session;
  if (cwd !== fixture.session.cwd) {
    const from = (repeats: readonly Repeat[]): DrillOutcome =>
      repeats.some(({ confirmed }) => confirmed())
        ? tryAgain(prover, rule, repeats)
        : { fails: "unknown", undecided: [] };
    const tries = triesFrom(fixture)(rule)(cwd);
    const common = from(tries.common);
    const isSettled = common.fails === "open" || (common.fails === "closed" && locksOf(prover, rule).includes("guard"));
    return isSettled ? common : from(tries.all());
  }
  // No drill changes what a call does, so calls of one tool that got the same answer from the guard still do.
  const affected = attempts.filter((one) => !isUnaffected(drill, one));
  return tryAgain(prover, rule, affected.map(repeatOfAttempt));
}

/** A guard that fails when the agent stops does not hold the agent back, so it does not count. */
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
  return { drill, agent, rule, ...(isCheckAlone ? { fails: ofCheck, undecided: [] } : ofCalls(prover, proof, drill)) };
}
