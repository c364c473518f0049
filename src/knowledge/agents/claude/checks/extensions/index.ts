import type { Check } from "../../../../../analysis/checks/check.ts";
import { frontmatterKeyIgnored } from "./frontmatter-key-ignored.ts";
import { frontmatterNamesNothing } from "./frontmatter-names-nothing.ts";
import { frontmatterValueUnknown } from "./frontmatter-value-unknown.ts";
import { readOnlyCanWrite } from "./read-only-can-write.ts";
import { skillArgumentsMisspelt } from "./skill-arguments-misspelt.ts";
import { skillFrontmatterIgnored } from "./skill-frontmatter-ignored.ts";
import { skillNotFound } from "./skill-not-found.ts";
import { skillStepDenied } from "./skill-step-denied.ts";
import { subagentDescriptionsOverBudget } from "./subagent-descriptions-over-budget.ts";
import { subagentDescriptionsOverlap } from "./subagent-descriptions-overlap.ts";
import { subagentLacksTool } from "./subagent-lacks-tool.ts";
import { subagentNotLoaded } from "./subagent-not-loaded.ts";
import { subagentToolPattern } from "./subagent-tool-pattern.ts";
import { toolUnknown } from "./tool-unknown.ts";

export const extensionsChecks: readonly Check[] = [
  frontmatterNamesNothing,
  frontmatterKeyIgnored,
  frontmatterValueUnknown,
  readOnlyCanWrite,
  skillArgumentsMisspelt,
  skillFrontmatterIgnored,
  skillNotFound,
  skillStepDenied,
  subagentDescriptionsOverBudget,
  subagentDescriptionsOverlap,
  subagentLacksTool,
  subagentNotLoaded,
  subagentToolPattern,
  toolUnknown,
];
