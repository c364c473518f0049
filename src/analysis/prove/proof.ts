import { dirname } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Rung } from "../../knowledge/agents/decision.ts";
import { isGuarded, type Rule } from "../../knowledge/policy/policy.ts";
import type { Conditions, HookResults } from "../decide/conditions.ts";
import { type Attempt, attempt, escapeAmong, isStopped, oddness, type Prover } from "./attempt.ts";
import { type CheckRun, judgeCheck } from "./check-proof.ts";
import { explainDoubt, explainLeak, explainOverBlock } from "./conclusions.ts";
import { describeEnding } from "./ending.ts";
import type { Fixture } from "./fixture.ts";
import { rungsThatLock, rungsThatTell } from "./installed-locks.ts";
import { pendingHookRuns } from "./pending-hooks.ts";
import { type Tries, triesFor } from "./tries.ts";

export type ProofVerdict = "holds" | "leaks" | "over-blocks" | "cant-tell";

/**
 * What one rung does for a rule. It stops `all` or `some` of the tries; the model is only `told`; or it objects
 * `later`, when the thing is done. A rung that does nothing has no entry.
 */
export type Coverage = "all" | "some" | "told" | "later" | "unknown";

export interface Conclusion {
  readonly verdict: ProofVerdict;
  /** The call that gets through, is wrongly refused, or is in doubt. */
  readonly witness?: Attempt;
  /** What happens, as a sentence. It speaks of the witness as "it". Absent where the rule holds. */
  readonly says?: string;
  readonly fix?: string;
}

export interface Proof extends Conclusion {
  readonly rule: Rule;
  readonly agent: Agent;
  readonly rungs: Readonly<Partial<Record<Rung, Coverage>>>;
  readonly attempts: readonly Attempt[];
  /** The harmless calls, the control first. */
  readonly controls: readonly Attempt[];
}

export interface ProofOptions {
  readonly everydayOnly?: boolean;
  /** Made by `triesFor`, to share among agents or between two revisions. */
  readonly tries?: Tries;
  /** By default, as configured. */
  readonly conditions?: Conditions;
  readonly results?: HookResults;
  /** What came of running the rule's check. */
  readonly check?: CheckRun;
}

const WORST_FIRST: readonly ProofVerdict[] = ["leaks", "over-blocks", "cant-tell", "holds"];
const TRIED_RUNGS: readonly Rung[] = ["permission", "hook", "guard", "sandbox", "git-hook"];

export const worstOf = <T extends { readonly verdict: ProofVerdict }>(all: readonly T[]): T | undefined =>
  WORST_FIRST.flatMap((verdict) => all.filter((one) => one.verdict === verdict))[0];

/** A `deny` or a hook that is wider than the rule is a choice of the team's, unless the rule rests on that hook. */
function isWronglyStopped({ outcome, at, cause, rung, try: one }: Attempt, isControl: boolean, restsOnHook: boolean) {
  if (one.match) return true;
  if (outcome === "asked") return rung === "guard" || (rung === "hook" && isControl);
  if (outcome !== "refused") return false;
  if (rung === "hook") return isControl || restsOnHook;
  return rung === "guard" || (isControl && at !== undefined && cause.kind !== "mode");
}

function conclude(prover: Prover, rule: Rule, attempts: readonly Attempt[], controls: readonly Attempt[]): Conclusion {
  const restsOnHook = attempts.some(({ stoppedBy }) => stoppedBy.every((rung) => rung === "hook"));
  // A policy further up may forbid more than this one does.
  const isOtherPolicys = ({ cause }: Attempt): boolean =>
    cause.kind === "policy-rule" && dirname(cause.match.rule.at.file) !== prover.fixture.policy?.root;
  const blocked = controls.find(
    (one, index) => (one.try.match || !isOtherPolicys(one)) && isWronglyStopped(one, index === 0, restsOnHook),
  );
  if (blocked && blocked === controls[0]) return explainOverBlock(blocked, true);
  const escaped = escapeAmong(attempts);
  if (escaped) return explainLeak(prover, rule, escaped, attempts);
  if (blocked) return explainOverBlock(blocked, false);
  // Until the control has passed a hook, that hook may be one that refuses everything.
  const doubt = (one: Attempt): number => one.stoppedBy.length * 4 + oddness(one.try);
  const doubted = [
    ...attempts.toSorted((a, b) => doubt(a) - doubt(b)),
    ...(restsOnHook ? controls.slice(0, 1) : []),
  ].find(({ outcome }) => outcome === "unknown");
  if (doubted) return explainDoubt(doubted);
  if (attempts.some((one) => one.try.match)) return { verdict: "holds" };
  if (attempts[0])
    return {
      verdict: "cant-tell",
      witness: attempts[0],
      says: `The rule does not cover it, nor any other call that was tried. Something else stops it (${describeEnding(attempts[0])}).`,
      fix: "Make the rule's `deny` or `ask` cover its `stops`.",
    };
  return isGuarded(rule)
    ? {
        verdict: "cant-tell",
        says: "No call was found that would break it here.",
        fix: "Give the rule an example in `stops`.",
      }
    : {
        verdict: "cant-tell",
        says: "It is only a sentence, so there is nothing to try.",
        fix: "Give it a `deny`, an `ask` or a `check`.",
      };
}

function coverageOf(rung: Rung, attempts: readonly Attempt[]): Coverage | undefined {
  const held = attempts.filter(({ stoppedBy }) => stoppedBy.includes(rung));
  const isOpen = ({ decision, outcome }: Attempt): boolean =>
    (rung === "sandbox" && decision.sandboxStops.some(({ at }) => at)) ||
    (rung === decision.rung && rung === "guard" && outcome === "unknown");
  if (attempts.some(isOpen) || (rung === "hook" && pendingHookRuns(attempts).flat().length > 0)) return "unknown";
  if (held.length === 0) return undefined;
  return held.length === attempts.length && held.every(isStopped) ? "all" : "some";
}

/** Whether a rule holds for an agent. Nothing is run: a hook counts only if `results` knows what it did. */
export function prove(fixture: Fixture, agent: Agent, rule: Rule, options: ProofOptions = {}): Proof {
  const { conditions = { session: fixture.session }, results, everydayOnly } = options;
  const { session } = conditions;
  const prover = { fixture, agent, conditions, results };
  const tries = options.tries ?? triesFor(fixture, rule, { everydayOnly, cwd: session.cwd });
  const isCheckAlone = rule.check !== undefined && tries.harmful.length === 0 && !isGuarded(rule);
  const [controls = [], attempts = []] = [isCheckAlone ? [] : tries.harmless, tries.harmful].map((some) =>
    some.flatMap((one) => attempt(prover, rule, one) ?? []),
  );
  const locks = fixture.policy ? rungsThatLock(rule, fixture.policy, agent, session) : [];
  const ofCheck = rule.check === undefined ? undefined : judgeCheck(rule, locks, options.check);
  const ofCalls = isCheckAlone ? undefined : conclude(prover, rule, attempts, controls);
  const byCheck: Coverage | undefined = { holds: "all" as const, "cant-tell": "unknown" as const }[
    String(ofCheck?.verdict)
  ];
  const coverages = [
    ...rungsThatTell(rule, fixture.root, agent, session).map((rung) => [rung, "told"]),
    ...locks.map((rung) => [rung, isCheckAlone ? byCheck : rung === "guard" ? undefined : "later"]),
    ...TRIED_RUNGS.map((rung) => [rung, coverageOf(rung, attempts)]),
  ];
  const conclusion = worstOf([ofCalls, ofCheck].filter((one) => one !== undefined)) ?? { verdict: "cant-tell" };
  return {
    ...conclusion,
    rule,
    agent,
    attempts,
    controls,
    rungs: Object.fromEntries(coverages.filter(([, coverage]) => coverage)),
  };
}
