import { agentsChecks } from "./agents/index.ts";
import type { Check } from "./check.ts";
import { lockChecks } from "./enforcement/index.ts";
import { instructionFileChecks } from "./instructions/index.ts";
import { notesChecks } from "./notes/index.ts";
import { agentChecks } from "./of-agents.ts";
import { policyChecks } from "./policy/index.ts";
import { qualityChecks } from "./quality/index.ts";
import { staleChecks } from "./stale/index.ts";

export const checks: readonly Check[] = [
  ...agentChecks.flatMap((own) => own.checks),
  ...instructionFileChecks,
  ...lockChecks,
  ...staleChecks,
  ...qualityChecks,
  ...policyChecks,
  ...agentsChecks,
  ...notesChecks,
];
