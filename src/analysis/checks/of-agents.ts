// Generated from the folders of src/knowledge/agents/ by scripts/generate.mjs.
import { claudeChecks } from "../../knowledge/agents/claude/checks/index.ts";
import { codexChecks } from "../../knowledge/agents/codex/checks/index.ts";
import { geminiChecks } from "../../knowledge/agents/gemini/checks/index.ts";
import { copilotChecks } from "../../knowledge/agents/copilot/checks/index.ts";
import { cursorChecks } from "../../knowledge/agents/cursor/checks/index.ts";
import { opencodeChecks } from "../../knowledge/agents/opencode/checks/index.ts";
import type { AgentChecks } from "./check.ts";

export const agentChecks: readonly AgentChecks[] = [claudeChecks, codexChecks, geminiChecks, copilotChecks, cursorChecks, opencodeChecks];
