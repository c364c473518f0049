import type { Check } from "../check.ts";
import { agentConfigBroken } from "./agent-config-broken.ts";
import { agentKeyIgnored } from "./agent-key-ignored.ts";
import { agentMissesInstructions } from "./agent-misses-instructions.ts";
import { agentRuleMatchesNothing } from "./agent-rule-matches-nothing.ts";
import { agentRuleNotLoaded } from "./agent-rule-not-loaded.ts";
import { codexCapExceeded } from "./codex-cap-exceeded.ts";

export const agentsChecks: readonly Check[] = [
  agentConfigBroken,
  agentKeyIgnored,
  agentMissesInstructions,
  agentRuleMatchesNothing,
  agentRuleNotLoaded,
  codexCapExceeded,
];
