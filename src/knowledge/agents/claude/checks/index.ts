import type { AgentChecks } from "../../../../analysis/checks/check.ts";
import { claude } from "../index.ts";
import { describeAt } from "./describe.ts";
import * as enforcement from "./enforcement/index.ts";
import * as extensions from "./extensions/index.ts";
import * as hooks from "./hooks/index.ts";
import * as instructions from "./instructions/index.ts";
import * as rules from "./rules/index.ts";
import * as settings from "./settings/index.ts";

export const claudeChecks: AgentChecks = {
  agent: claude,
  checks: [instructions, rules, extensions, settings, hooks, enforcement].flatMap((folder) => Object.values(folder)),
  describeAt,
};
