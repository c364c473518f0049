import type { Check } from "../check.ts";

export const notesChecks: readonly Check[] = [];
