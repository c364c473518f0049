export { ruleFrontmatterIgnored } from "./rule-frontmatter-ignored.ts";
export { ruleNotLoaded } from "./rule-not-loaded.ts";
export { ruleNotScoped } from "./rule-not-scoped.ts";
export { rulePathsDead } from "./rule-paths-dead.ts";
