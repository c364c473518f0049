import type { RuleDraft } from "../../../knowledge/policy/draft.ts";
import type { Policy } from "../../../knowledge/policy/policy.ts";
import { listToToml } from "../../../knowledge/policy/to-toml.ts";
import { withValue } from "../../../syntax/formats/toml-edit.ts";
import { withoutRule, withRule } from "./draft.ts";

/** Ticks or unticks a rule. One that comes from a pack or a parent is switched off, since the text does not hold it. */
export function withRuleToggled(text: string, policy: Policy | undefined, rule: RuleDraft): string {
  const present = policy?.rules.find(({ id }) => id === rule.id);
  if (present && !present.origin) return withoutRule(text, present.at.line);
  const off = (policy?.inherits?.off ?? []).map(({ rule, via, because }) => ({ rule, via, because }));
  const others = off.filter((one) => one.rule !== rule.id);
  if (!present && others.length === off.length) return withRule(text, rule);
  const entries = present ? [...others, { rule: rule.id, because: "It does not fit this project." }] : others;
  return withValue(text, "off", entries.length > 0 ? listToToml("off", entries) : undefined);
}
