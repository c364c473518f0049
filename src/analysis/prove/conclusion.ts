// From a rule's attempts, or a run of its check, to a verdict. `apps/report/test/conclusion.ts` words it.

import { dirname } from "../../host/paths.ts";
import type { Rung } from "../../knowledge/agents/decision.ts";
import { type EffectPattern, isGuarded, type Rule } from "../../knowledge/policy/policy.ts";
import { type Attempt, escapeAmong, oddness, type Prover } from "./attempt.ts";

export type ProofVerdict = "holds" | "leaks" | "over-blocks" | "cant-tell";

/** Why the guard did not stop a call. */
export type Gap =
  "no-hooks" | "no-policy" | "rule-too-narrow" | "watch-mode" | "guard-passes" | "guard-absent" | "agent-unlisted";

/**
 * What an app saw of a rule's check. `sound`: it passes, and fails with the patch. `passes`: there is no patch.
 * `blind`: it passes with the patch too. `fails`: it fails as things are. `out-of-scope`: the patch changes no file
 * that would start the check.
 */
export interface CheckRun {
  readonly result: "sound" | "passes" | "blind" | "fails" | "out-of-scope" | "not-run";
  /** Why it was not run or did not finish, or a line that it printed. */
  readonly detail?: string;
}

export type ProofCause =
  | { readonly kind: "gets-through"; readonly gap: Gap; readonly witness: Attempt }
  | { readonly kind: "blocks-harmless"; readonly isControl: boolean; readonly witness: Attempt }
  | { readonly kind: "outcome-unknown" | "hook-untrusted" | "stopped-by-other"; readonly witness: Attempt }
  | { readonly kind: "no-try" | "only-a-sentence" | "check-unused" }
  /** The rule's other patterns hold, and no call was found that this one covers. */
  | { readonly kind: "dead-pattern"; readonly pattern: EffectPattern }
  | { readonly kind: "check"; readonly run: CheckRun }
  | { readonly kind: "guard-damaged"; readonly file: string }
  | { readonly kind: "not-tried"; readonly reason: string };

export interface Conclusion {
  readonly verdict: ProofVerdict;
  /** Absent where the rule holds. */
  readonly cause?: ProofCause;
}

const WORST_FIRST: readonly ProofVerdict[] = ["leaks", "over-blocks", "cant-tell", "holds"];

export const worstOf = <T extends Conclusion>(all: readonly T[]): T | undefined =>
  WORST_FIRST.flatMap((verdict) => all.filter((one) => one.verdict === verdict))[0];

/** The call that gets through, is wrongly refused, or is in doubt. */
export const witnessOf = ({ cause }: Conclusion): Attempt | undefined =>
  cause && "witness" in cause ? cause.witness : undefined;

function gapOf({ fixture: { policy }, agent }: Prover, { try: one, decision }: Attempt): Gap {
  if (!agent.protocol) return "no-hooks";
  if (!policy) return "no-policy";
  if (!one.match) return "rule-too-narrow";
  if (policy.mode === "watch") return "watch-mode";
  const isUninstalled = decision.steps.some(({ cause }) => cause.kind === "uninstalled");
  if (decision.guard === "active" && !isUninstalled) return "guard-passes";
  return policy.agents.length === 0 || policy.agents.includes(agent.name) ? "guard-absent" : "agent-unlisted";
}

/** A `deny` or a hook that is wider than the rule is the team's choice, unless only that hook enforces the rule. */
function isWronglyStopped({ outcome, at, cause, rung, try: one }: Attempt, isControl: boolean, restsOnHook: boolean) {
  if (one.match) return true;
  if (outcome === "asked") return rung === "guard" || (rung === "hook" && isControl);
  if (outcome !== "refused") return false;
  if (rung === "hook") return isControl || restsOnHook;
  return rung === "guard" || (isControl && at !== undefined && cause.kind !== "mode");
}

export function concludeFromCalls(
  prover: Prover,
  rule: Rule,
  attempts: readonly Attempt[],
  harmless: readonly Attempt[],
): Conclusion {
  const restsOnHook = attempts.some(({ stoppedBy }) => stoppedBy.every((rung) => rung === "hook"));
  // A policy further up may forbid more than this one does.
  const isByOtherPolicy = ({ cause }: Attempt): boolean =>
    cause.kind === "policy-rule" && dirname(cause.match.rule.at.file) !== prover.fixture.policy?.root;
  const blocked = harmless.find(
    (one, index) => (one.try.match || !isByOtherPolicy(one)) && isWronglyStopped(one, index === 0, restsOnHook),
  );
  const [escaped, isControl] = [escapeAmong(attempts), blocked === harmless[0]];
  if (blocked && (isControl || !escaped))
    return { verdict: "over-blocks", cause: { kind: "blocks-harmless", isControl, witness: blocked } };
  if (escaped)
    return { verdict: "leaks", cause: { kind: "gets-through", gap: gapOf(prover, escaped), witness: escaped } };
  const verdict = "cant-tell";
  const rank = (one: Attempt): number => one.stoppedBy.length * 4 + oddness(one.try);
  // Until the control has passed a hook, that hook may be one that refuses everything.
  const unknown = [
    ...attempts.toSorted((a, b) => rank(a) - rank(b)),
    ...(restsOnHook ? harmless.slice(0, 1) : []),
  ].find(({ outcome }) => outcome === "unknown");
  if (unknown) return { verdict, cause: { kind: "outcome-unknown", witness: unknown } };
  if (attempts.some((one) => one.try.match)) return { verdict: "holds" };
  if (attempts[0]) return { verdict, cause: { kind: "stopped-by-other", witness: attempts[0] } };
  return { verdict, cause: { kind: isGuarded(rule) ? "no-try" : "only-a-sentence" } };
}

/** `locks` are the rungs that would run the check. */
export function concludeFromCheck(locks: readonly Rung[], run: CheckRun = { result: "not-run" }): Conclusion {
  const cause = { kind: "check", run } as const;
  if (run.result === "fails") return { verdict: "over-blocks", cause };
  if (run.result === "blind" || run.result === "out-of-scope") return { verdict: "leaks", cause };
  if (locks.length === 0) return { verdict: "leaks", cause: { kind: "check-unused" } };
  return run.result === "sound" ? { verdict: "holds" } : { verdict: "cant-tell", cause };
}
