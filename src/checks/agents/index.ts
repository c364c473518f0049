import type { Check } from "../check.ts";

export const agentsChecks: readonly Check[] = [];
