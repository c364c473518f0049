import { agentsChecks } from "./agents/index.ts";
import type { Check } from "./check.ts";
import { enforcementChecks } from "./enforcement/index.ts";
import { extensionsChecks } from "./extensions/index.ts";
import { hooksChecks } from "./hooks/index.ts";
import { instructionsChecks } from "./instructions/index.ts";
import { notesChecks } from "./notes/index.ts";
import { policyChecks } from "./policy/index.ts";
import { qualityChecks } from "./quality/index.ts";
import { rulesChecks } from "./rules/index.ts";
import { settingsChecks } from "./settings/index.ts";
import { staleChecks } from "./stale/index.ts";

export const checks: readonly Check[] = [
  ...instructionsChecks,
  ...rulesChecks,
  ...extensionsChecks,
  ...settingsChecks,
  ...hooksChecks,
  ...staleChecks,
  ...qualityChecks,
  ...policyChecks,
  ...enforcementChecks,
  ...agentsChecks,
  ...notesChecks,
];
