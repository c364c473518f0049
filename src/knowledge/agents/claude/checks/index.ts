import type { Check } from "../../../../analysis/checks/check.ts";
import { enforcementChecks } from "./enforcement/index.ts";
import { extensionsChecks } from "./extensions/index.ts";
import { hooksChecks } from "./hooks/index.ts";
import { instructionsChecks } from "./instructions/index.ts";
import { rulesChecks } from "./rules/index.ts";
import { settingsChecks } from "./settings/index.ts";

export const checks: readonly Check[] = [
  ...instructionsChecks,
  ...rulesChecks,
  ...extensionsChecks,
  ...settingsChecks,
  ...hooksChecks,
  ...enforcementChecks,
];
