import type { Action } from "../../effects/action.ts";
import type { Effect } from "../../effects/effect.ts";
import { effectsOf } from "../../effects/effects-of.ts";
import { type BindingPolicy, reachedPolicies } from "./binding.ts";
import { judgeBroken } from "./broken.ts";
import { judge } from "./judge.ts";
import { isOwnRule } from "./own-rules.ts";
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
  /** Empty where no policy applies. */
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
  /** Leaves out the policies that the call reaches into, which take a search of the folders to find. */
  readonly isBoundOnly?: boolean;
}

/** The guard's own rules hold under every policy, and a shared policy in every project. Each objection is given once. */
function withoutRepeats(answers: readonly PolicyAnswer[]): PolicyAnswer[] {
  const given = new Set<string>();
  return answers.filter(({ file, policy, matches, refusal }) => {
    const keys = matches.map(({ rule, what, excused }) =>
      [isOwnRule(rule) ? "" : file, rule.id, what, excused, policy?.mode, refusal?.answer].join("\0"),
    );
    const isRepeat = keys.length > 0 && keys.every((key) => given.has(key));
    for (const key of keys) given.add(key);
    return !isRepeat;
  });
}

/**
 * The verdict on one tool call under `policies` (see `bindingPolicies`), and under those that it reaches into.
 * The guard, `explain`, `test`, `run` and the lab all ask this function.
 */
export function judgeCall(
  policies: readonly BindingPolicy[],
  actions: readonly Action[],
  { exceptions, judgePolicy = judge, isBoundOnly, ...context }: CallContext,
): CallVerdict {
  // A program that one policy describes is known to all of them.
  const programs = policies.flatMap(({ policy }) => policy?.programs ?? []);
  let effects: readonly Effect[] | undefined =
    programs.length > 0 ? effectsOf(context.host, context.cwd, actions, programs) : undefined;
  const allEffects = (): readonly Effect[] => {
    effects ??= effectsOf(context.host, context.cwd, actions);
    return effects;
  };
  function answerOf(binding: BindingPolicy, part?: readonly Effect[]): PolicyAnswer {
    const { file, policy, errors } = binding;
    if (!policy) return { ...binding, matches: [], refusal: judgeBroken(file, errors, part ?? allEffects(), context) };
    const given = { ...context, excepted: exceptions?.(policy) };
    if (part) return { ...binding, ...judge(policy, actions, given, part) };
    const verdict = judgePolicy(policy, actions, given, effects);
    effects ??= verdict.effects;
    return { ...binding, ...verdict };
  }
  const bound = policies.map((binding) => answerOf(binding));
  const reached = isBoundOnly ? [] : reachedPolicies(context.host, policies, allEffects());
  const byPolicy = withoutRepeats([...bound, ...reached.map((one) => answerOf(one.binding, one.effects))]);
  const from = byPolicy.find(({ refusal }) => refusal?.answer === "deny") ?? byPolicy.find(({ refusal }) => refusal);
  return {
    effects: byPolicy.length > 0 ? allEffects() : [],
    matches: byPolicy.flatMap(({ matches }) => matches),
    refusal: from?.refusal && { ...from.refusal, from },
    byPolicy,
  };
}
