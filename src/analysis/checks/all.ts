import * as agentsChecks from "./agents/index.ts";
import type { Check } from "./check.ts";
import * as lockChecks from "./enforcement/index.ts";
import * as instructionFileChecks from "./instructions/index.ts";
import * as notesChecks from "./notes/index.ts";
import { agentChecks } from "./of-agents.ts";
import * as policyChecks from "./policy/index.ts";
import * as qualityChecks from "./quality/index.ts";
import { staleChecks } from "./stale/index.ts";

export const checks: readonly Check[] = [
  ...agentChecks.flatMap((own) => own.checks),
  ...Object.values(instructionFileChecks),
  ...Object.values(lockChecks),
  ...staleChecks,
  ...Object.values(qualityChecks),
  ...Object.values(policyChecks),
  ...Object.values(agentsChecks),
  ...Object.values(notesChecks),
];
