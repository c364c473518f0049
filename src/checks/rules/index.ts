import type { Check } from "../check.ts";

export const rulesChecks: readonly Check[] = [];
