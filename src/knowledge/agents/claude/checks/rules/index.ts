import type { Check } from "../../../../../analysis/checks/check.ts";
import { ruleFrontmatterIgnored } from "./rule-frontmatter-ignored.ts";
import { ruleNotLoaded } from "./rule-not-loaded.ts";
import { ruleNotScoped } from "./rule-not-scoped.ts";
import { rulePathsDead } from "./rule-paths-dead.ts";

export const rulesChecks: readonly Check[] = [ruleFrontmatterIgnored, ruleNotLoaded, ruleNotScoped, rulePathsDead];
