export { allowUndoesDeny } from "./allow-undoes-deny.ts";
export { denyHasGap } from "./deny-has-gap.ts";
export { readDenyBypassed } from "./read-deny-bypassed.ts";
export { scopedRuleNotEnforced } from "./scoped-rule-not-enforced.ts";
