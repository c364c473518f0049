import type { Check } from "../check.ts";

export const enforcementChecks: readonly Check[] = [];
