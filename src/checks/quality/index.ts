import type { Check } from "../check.ts";

export const qualityChecks: readonly Check[] = [];
