import type { AgentChecks } from "../../../../analysis/checks/check.ts";
import { gemini } from "../index.ts";
import { geminiDefinitions } from "./definitions.ts";

export const geminiChecks: AgentChecks = { agent: gemini, checks: [], definitions: geminiDefinitions };
