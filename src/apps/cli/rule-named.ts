import { UserError } from "../../host/user-error.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import { namesToTry } from "../../syntax/formats/nearest.ts";

export function ruleNamed(rules: readonly Rule[], id: string): Rule {
  const rule = rules.find((one) => one.id.toLowerCase() === id.toLowerCase());
  if (rule) return rule;
  const ids = rules.map((one) => one.id);
  const advice = ids.length > 0 ? ` ${namesToTry(id, ids)}` : "";
  throw new UserError(`There is no rule "${id}".${advice}`);
}
