import type { Check } from "../check.ts";
import { claimedLockMissing } from "./claimed-lock-missing.ts";
import { lockBindsOneAgent } from "./lock-binds-one-agent.ts";
import { prohibitionNotEnforced } from "./prohibition-not-enforced.ts";

export const lockChecks: readonly Check[] = [prohibitionNotEnforced, lockBindsOneAgent, claimedLockMissing];
