// Generated from the folders of src/knowledge/agents/ by scripts/generate.mjs.
import { claudeClient } from "../../../knowledge/agents/claude/driver.ts";
import { codexClient } from "../../../knowledge/agents/codex/driver.ts";
import { geminiClient } from "../../../knowledge/agents/gemini/driver.ts";
import { copilotClient } from "../../../knowledge/agents/copilot/driver.ts";
import { opencodeClient } from "../../../knowledge/agents/opencode/driver.ts";
import type { Client } from "./client.ts";

export const clients: readonly Client[] = [claudeClient, codexClient, geminiClient, copilotClient, opencodeClient];
