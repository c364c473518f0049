import { checks as claude } from "../../knowledge/agents/claude/checks/index.ts";
import { checks as codex } from "../../knowledge/agents/codex/checks/index.ts";
import { agentsChecks } from "./agents/index.ts";
import type { Check } from "./check.ts";
import { notesChecks } from "./notes/index.ts";
import { policyChecks } from "./policy/index.ts";
import { qualityChecks } from "./quality/index.ts";
import { staleChecks } from "./stale/index.ts";

export const checks: readonly Check[] = [
  ...claude,
  ...codex,
  ...staleChecks,
  ...qualityChecks,
  ...policyChecks,
  ...agentsChecks,
  ...notesChecks,
];
