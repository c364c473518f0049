import type { Check } from "../check.ts";

export const hooksChecks: readonly Check[] = [];
