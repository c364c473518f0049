import type { Action } from "../../effects/action.ts";
import type { Effect } from "../../effects/effect.ts";
import { effectsOf } from "../../effects/effects-of.ts";
import type { BindingPolicy } from "./binding.ts";
import { judgeBroken } from "./broken.ts";
import { judge } from "./judge.ts";
import type { Policy } from "./policy.ts";
import type { JudgeContext, Match, Refusal } from "./verdict.ts";

/** A refusal without a `match` comes from a policy that does not load. */
type CallRefusal = Omit<Refusal, "match"> & { readonly match?: Match };

/** What one of the policies makes of a call. */
export type PolicyAnswer = BindingPolicy & {
  readonly matches: readonly Match[];
  readonly refusal?: CallRefusal;
  /** What watch mode would have answered. */
  readonly watched?: Refusal;
};

export interface CallVerdict {
  readonly effects: readonly Effect[];
  /** Of every policy, excused ones too. */
  readonly matches: readonly Match[];
  /** The strictest of the policies' refusals, and the policy that it comes from. Absent when the call passes. */
  readonly refusal?: CallRefusal & { readonly from: PolicyAnswer };
  readonly byPolicy: readonly PolicyAnswer[];
}

export interface CallContext extends Omit<JudgeContext, "excepted"> {
  /** The ids of a policy's rules to which a person has made an exception. */
  readonly exceptions?: (policy: Policy) => ReadonlySet<string>;
  /** Replaces `judge`, for a caller that caches its results. */
  readonly judgePolicy?: typeof judge;
}

/**
 * The verdict on one tool call under all the policies that apply to it (see `bindingPolicies`).
 * The guard, `explain`, `test`, `run` and the lab all ask this function.
 */
export function judgeCall(
  policies: readonly BindingPolicy[],
  actions: readonly Action[],
  { exceptions, judgePolicy = judge, ...context }: CallContext,
): CallVerdict {
  let effects: readonly Effect[] | undefined;
  const byPolicy = policies.map((binding): PolicyAnswer => {
    const { file, policy, errors } = binding;
    if (!policy) {
      effects ??= effectsOf(context.host, context.cwd, actions);
      return { ...binding, matches: [], refusal: judgeBroken(file, errors, effects, context) };
    }
    const verdict = judgePolicy(policy, actions, { ...context, excepted: exceptions?.(policy) }, effects);
    effects ??= verdict.effects;
    return { ...binding, ...verdict };
  });
  const from = byPolicy.find(({ refusal }) => refusal?.answer === "deny") ?? byPolicy.find(({ refusal }) => refusal);
  return {
    effects: effects ?? [],
    matches: byPolicy.flatMap(({ matches }) => matches),
    refusal: from?.refusal && { ...from.refusal, from },
    byPolicy,
  };
}
