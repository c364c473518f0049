export { claimedLockMissing } from "./claimed-lock-missing.ts";
export { lockBindsOneAgent } from "./lock-binds-one-agent.ts";
export { prohibitionNotEnforced } from "./prohibition-not-enforced.ts";
