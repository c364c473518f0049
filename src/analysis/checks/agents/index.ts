import type { Check } from "../check.ts";
import { agentConfigBroken } from "./agent-config-broken.ts";
import { agentFileIgnored } from "./agent-file-ignored.ts";
import { agentKeyIgnored } from "./agent-key-ignored.ts";
import { agentMissesInstructions } from "./agent-misses-instructions.ts";
import { agentRuleMatchesNothing } from "./agent-rule-matches-nothing.ts";
import { agentRuleNotLoaded } from "./agent-rule-not-loaded.ts";
import { instructionsMisnamed } from "./instructions-misnamed.ts";
import { missingExtension } from "./missing-extension.ts";
import { skillBreaksFormat } from "./skill-breaks-format.ts";

export const agentsChecks: readonly Check[] = [
  agentConfigBroken,
  agentFileIgnored,
  agentKeyIgnored,
  agentMissesInstructions,
  agentRuleMatchesNothing,
  agentRuleNotLoaded,
  instructionsMisnamed,
  missingExtension,
  skillBreaksFormat,
];
