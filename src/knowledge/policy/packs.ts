import { memoize } from "../../host/lazy.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { placedBy, type RuleDraft, withDefaults } from "./draft.ts";
import type { Rule } from "./policy.ts";
import { type StockFacts, stockRules } from "./stock.ts";

/** The stock rules of each pack. A stock rule in none, such as the one on migrations, is written into the policy by `init`. */
export const PACKS = {
  secrets: ["no-reading-secrets", "no-revealing-secrets", "no-committing-secrets", "no-credential-stores"],
  git: ["no-force-push", "no-push-to-default-branch", "keep-uncommitted-work", "no-skipping-hooks"],
  machine: ["no-deleting-outside", "ask-before-changing-the-machine", "ask-before-running-downloads"],
  releases: ["ask-before-publishing"],
  infrastructure: ["ask-before-deploying", "ask-before-destroying-resources"],
  databases: ["ask-before-resetting-a-database"],
  forge: ["ask-before-overriding-the-forge", "ask-before-opening-access"],
} as const satisfies Record<string, readonly string[]>;

export type PackName = keyof typeof PACKS;
export const PACK_NAMES = Object.keys(PACKS) as PackName[];
export const USUAL_BRANCHES = ["main", "master"];

/** What a policy tells its packs about the project. */
export interface PackFacts extends Pick<StockFacts, "sharedEnvFiles" | "committedEnvFiles"> {
  readonly protectedBranches?: readonly string[];
}

const stockFor = memoize(({ protectedBranches: branches = USUAL_BRANCHES, ...facts }: PackFacts): RuleDraft[] =>
  stockRules({ ...facts, defaultBranch: branches[0]?.replaceAll("*", "x") ?? "main" }).map((rule) =>
    rule.id === "no-push-to-default-branch"
      ? { ...rule, say: `Never push to ${branches.join(" or ")}.`, deny: [{ effect: "push", branches: [...branches] }] }
      : rule,
  ),
);

export function packRules(pack: PackName, facts: PackFacts, place: () => Place): Rule[] {
  const ids: readonly string[] = PACKS[pack];
  return stockFor(facts)
    .filter(({ id }) => ids.includes(id))
    .map((draft) => placedBy(Object.assign(withDefaults(draft), { origin: `pack ${pack}` }), place));
}
