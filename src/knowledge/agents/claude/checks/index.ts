import type { AgentChecks } from "../../../../analysis/checks/check.ts";
import { claude } from "../index.ts";
import { describeAt } from "./describe.ts";
import { backingsOf } from "./enforcement/backing.ts";
import { enforcementChecks } from "./enforcement/index.ts";
import { extensionsChecks } from "./extensions/index.ts";
import { hooksChecks } from "./hooks/index.ts";
import { instructionsChecks } from "./instructions/index.ts";
import { rulesChecks } from "./rules/index.ts";
import { settingsChecks } from "./settings/index.ts";

export const claudeChecks: AgentChecks = {
  agent: claude,
  checks: [
    ...instructionsChecks,
    ...rulesChecks,
    ...extensionsChecks,
    ...settingsChecks,
    ...hooksChecks,
    ...enforcementChecks,
  ],
  backings: backingsOf,
  describeAt,
};
