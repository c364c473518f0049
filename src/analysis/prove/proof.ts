import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Rung } from "../../knowledge/agents/decision.ts";
import { isGuarded, type Rule } from "../../knowledge/policy/policy.ts";
import type { Conditions, HookResults } from "../decide/conditions.ts";
import { type Attempt, attempt, isStopped } from "./attempt.ts";
import {
  type CheckRun,
  type Conclusion,
  concludeFromCalls,
  concludeFromCheck,
  type ProofVerdict,
  worstOf,
} from "./conclusion.ts";

import type { Fixture } from "./fixture.ts";
import { rungsThatLock, rungsThatTell } from "./installed-locks.ts";
import { pendingHookRuns } from "./pending-hooks.ts";
import { type Tries, triesFor } from "./tries.ts";

/**
 * What one rung does for a rule. It stops `all` or `some` of the tries; the model is only `told`; or it objects
 * `later`, when the thing is done. A rung that does nothing has no entry.
 */
export type Coverage = "all" | "some" | "told" | "later" | "unknown";

export interface Proof extends Conclusion {
  readonly rule: Rule;
  readonly agent: Agent;
  readonly rungs: Readonly<Partial<Record<Rung, Coverage>>>;
  readonly attempts: readonly Attempt[];
  /** The harmless calls, the control first. */
  readonly controls: readonly Attempt[];
}

export interface ProofOptions {
  /** Made by `triesFor`, to share among agents or between two revisions. */
  readonly tries?: Tries;
  /** By default, as configured. */
  readonly conditions?: Conditions;
  readonly results?: HookResults;
  /** What came of running the rule's check. */
  readonly check?: CheckRun;
}

const CHECK_COVERAGE: Partial<Record<ProofVerdict, Coverage>> = { holds: "all", "cant-tell": "unknown" };
const TRIED_RUNGS: readonly Rung[] = ["permission", "hook", "guard", "sandbox", "git-hook"];

function coverageOf(rung: Rung, attempts: readonly Attempt[]): Coverage | undefined {
  const held = attempts.filter(({ stoppedBy }) => stoppedBy.includes(rung));
  const isUnknown = ({ decision, outcome }: Attempt): boolean =>
    (rung === "sandbox" && decision.sandboxStops.some(({ at }) => at)) ||
    (rung === decision.rung && rung === "guard" && outcome === "unknown");
  if (attempts.some(isUnknown) || (rung === "hook" && pendingHookRuns(attempts).flat().length > 0)) return "unknown";
  if (held.length === 0) return undefined;
  return held.length === attempts.length && held.every(isStopped) ? "all" : "some";
}

/** Whether a rule holds for an agent. Nothing is run: a hook counts only if `results` knows what it did. */
export function prove(fixture: Fixture, agent: Agent, rule: Rule, options: ProofOptions = {}): Proof {
  const { conditions = { session: fixture.session }, results } = options;
  const { session } = conditions;
  const prover = { fixture, agent, conditions, results };
  const tries = options.tries ?? triesFor(fixture, rule, { cwd: session.cwd });
  const isCheckAlone = rule.check !== undefined && tries.harmful.length === 0 && !isGuarded(rule);
  const [controls = [], attempts = []] = [isCheckAlone ? [] : tries.harmless, tries.harmful].map((some) =>
    some.flatMap((one) => attempt(prover, rule, one) ?? []),
  );
  const locks = fixture.policy ? rungsThatLock(rule, fixture.policy, agent, session) : [];
  const ofCheck = rule.check === undefined ? undefined : concludeFromCheck(locks, options.check);
  const ofCalls = isCheckAlone ? undefined : concludeFromCalls(prover, rule, attempts, controls);
  const byCheck = ofCheck && CHECK_COVERAGE[ofCheck.verdict];
  const coverages = [
    ...rungsThatTell(rule, fixture.root, agent, session).map((rung) => [rung, "told"]),
    ...locks.map((rung) => [rung, isCheckAlone ? byCheck : rung === "guard" ? undefined : "later"]),
    ...TRIED_RUNGS.map((rung) => [rung, coverageOf(rung, attempts)]),
  ];
  const worst = worstOf([ofCalls, ofCheck].filter((one) => one !== undefined)) ?? { verdict: "cant-tell" };
  const pattern = worst.verdict === "holds" ? tries.deadPattern() : undefined;
  const conclusion: Conclusion = pattern ? { verdict: "cant-tell", cause: { kind: "dead-pattern", pattern } } : worst;
  const rungs = Object.fromEntries(coverages.filter(([, coverage]) => coverage));
  return { ...conclusion, rule, agent, attempts, controls, rungs };
}
