import { agentsChecks } from "./agents/index.ts";
import type { Check } from "./check.ts";
import { notesChecks } from "./notes/index.ts";
import { agentChecks } from "./of-agents.ts";
import { policyChecks } from "./policy/index.ts";
import { qualityChecks } from "./quality/index.ts";
import { staleChecks } from "./stale/index.ts";

export const checks: readonly Check[] = [
  ...agentChecks.flatMap((own) => own.checks),
  ...staleChecks,
  ...qualityChecks,
  ...policyChecks,
  ...agentsChecks,
  ...notesChecks,
];
