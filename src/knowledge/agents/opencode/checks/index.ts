import type { AgentChecks } from "../../../../analysis/checks/check.ts";
import { opencode } from "../index.ts";
import { opencodeDefinitions } from "./definitions.ts";
import { opencodeRuleUndone } from "./opencode-rule-undone.ts";

export const opencodeChecks: AgentChecks = {
  agent: opencode,
  checks: [opencodeRuleUndone],
  definitions: opencodeDefinitions,
};
