import type { Check } from "../check.ts";

export const extensionsChecks: readonly Check[] = [];
