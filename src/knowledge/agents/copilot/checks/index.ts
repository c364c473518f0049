import type { AgentChecks } from "../../../../analysis/checks/check.ts";
import { copilot } from "../index.ts";
import { copilotDefinitions } from "./definitions.ts";

export const copilotChecks: AgentChecks = { agent: copilot, checks: [], definitions: copilotDefinitions };
