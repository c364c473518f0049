import type { RuleDraft } from "../../../knowledge/policy/draft.ts";
import { PACK_NAMES, PACKS } from "../../../knowledge/policy/packs.ts";
import type { Policy } from "../../../knowledge/policy/policy.ts";
import { type StockFacts, stockRules } from "../../../knowledge/policy/stock.ts";
import { sameJson } from "../files/json.ts";

/** The chosen rules as a short policy: the packs that hold them, what was left out of those, and the rest in full. */
export function withPacks(chosen: readonly RuleDraft[], facts: StockFacts) {
  const stock = stockRules(facts);
  const taken = new Set(chosen.filter((rule) => stock.some((one) => sameJson(one, rule))).map(({ id }) => id));
  const use = PACK_NAMES.filter((pack) => PACKS[pack].some((id) => taken.has(id)));
  const packed: readonly string[] = use.flatMap((pack) => PACKS[pack]);
  return {
    rules: chosen.filter(({ id }) => !(taken.has(id) && packed.includes(id))),
    settings: {
      use,
      off: packed.filter((id) => !taken.has(id)).map((rule) => ({ rule, because: "Left out at `cerrojo init`." })),
      "protected-branches": use.includes("git") ? [facts.defaultBranch] : undefined,
      "shared-env-files": use.includes("secrets") ? facts.sharedEnvFiles : undefined,
      "committed-env-files": use.includes("secrets") ? facts.committedEnvFiles : undefined,
    },
  };
}

/** The stock rules, for a policy that has none and extends nothing, such as one that `adopt` wrote before `init`. */
export function missingStock({ inherits, rules }: Policy, facts: StockFacts): RuleDraft[] {
  const stock = stockRules(facts);
  const hasStock = rules.some((rule) => !rule.from && stock.some(({ id }) => id === rule.id));
  return inherits || hasStock ? [] : stock.filter(({ id }) => !rules.some((rule) => rule.id === id));
}
