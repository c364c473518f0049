import type { Check } from "../../../../../analysis/checks/check.ts";
import { allowUndoesDeny } from "./allow-undoes-deny.ts";
import { claimedLockMissing } from "./claimed-lock-missing.ts";
import { denyHasGap } from "./deny-has-gap.ts";
import { lockBindsOneAgent } from "./lock-binds-one-agent.ts";
import { prohibitionNotEnforced } from "./prohibition-not-enforced.ts";
import { readDenyBypassed } from "./read-deny-bypassed.ts";
import { scopedRuleNotEnforced } from "./scoped-rule-not-enforced.ts";

export const enforcementChecks: readonly Check[] = [
  prohibitionNotEnforced,
  scopedRuleNotEnforced,
  denyHasGap,
  allowUndoesDeny,
  readDenyBypassed,
  lockBindsOneAgent,
  claimedLockMissing,
];
