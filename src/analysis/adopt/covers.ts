import type { RuleDraft } from "../../knowledge/policy/draft.ts";
import type { EffectPattern } from "../../knowledge/policy/policy.ts";
import { patternsOf } from "../../knowledge/policy/policy.ts";
import { sameJson } from "../install/files/json.ts";

/** Whether all that `narrow` matches is matched by `wide`, as far as their fields show. */
const covers = (wide: EffectPattern, narrow: EffectPattern): boolean =>
  Object.entries(wide).every(([key, value]) => {
    const other: unknown = Reflect.get(narrow, key);
    if (key === "except" || value === undefined) return true;
    const plain = (item: unknown): string => String(item).replace(/^(\*\*)?\//, "");
    return Array.isArray(value) && Array.isArray(other)
      ? other.every((item) => value.map(plain).includes(plain(item)))
      : sameJson(value, other);
  });

/** Those of `rules` that together stop all that `draft` would. Undefined if they leave some of it open. */
export function rulesCovering<R extends RuleDraft>(draft: RuleDraft, rules: readonly R[]): R[] | undefined {
  const strictEnough = (rule: R): readonly EffectPattern[] =>
    draft.deny?.length ? (rule.deny ?? []) : patternsOf(rule);
  const each = patternsOf(draft).map((narrow) =>
    rules.find((rule) => strictEnough(rule).some((wide) => covers(wide, narrow))),
  );
  return each.every((rule) => rule !== undefined) ? [...new Set(each)] : undefined;
}
