import type { Check } from "../../../../../analysis/checks/check.ts";
import { agentsMdIgnored } from "./agents-md-ignored.ts";
import { excludeMatchesNothing } from "./exclude-matches-nothing.ts";
import { fileTooLong } from "./file-too-long.ts";
import { importBroken } from "./import-broken.ts";
import { importCycle } from "./import-cycle.ts";
import { importNotFollowed } from "./import-not-followed.ts";
import { instructionsDenied } from "./instructions-denied.ts";
import { instructionsUnreadable } from "./instructions-unreadable.ts";
import { nestedAgentsMdIgnored } from "./nested-agents-md-ignored.ts";

export const instructionsChecks: readonly Check[] = [
  agentsMdIgnored,
  excludeMatchesNothing,
  fileTooLong,
  importBroken,
  importCycle,
  importNotFollowed,
  instructionsDenied,
  instructionsUnreadable,
  nestedAgentsMdIgnored,
];
