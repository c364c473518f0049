import type { Check } from "../check.ts";

export const staleChecks: readonly Check[] = [];
