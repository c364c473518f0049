import type { Check } from "../check.ts";

export const settingsChecks: readonly Check[] = [];
