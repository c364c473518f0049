import type { Check } from "../check.ts";

export const instructionsChecks: readonly Check[] = [];
