import type { Check } from "../check.ts";
import { agentConfigBroken } from "./agent-config-broken.ts";
import { agentFileIgnored } from "./agent-file-ignored.ts";
import { agentKeyIgnored } from "./agent-key-ignored.ts";
import { agentMissesInstructions } from "./agent-misses-instructions.ts";
import { agentRuleMatchesNothing } from "./agent-rule-matches-nothing.ts";
import { agentRuleNotLoaded } from "./agent-rule-not-loaded.ts";
import { hookMissesSystem } from "./hook-misses-system.ts";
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
  hookMissesSystem,
  instructionsMisnamed,
  missingExtension,
  skillBreaksFormat,
];
