import { claudeClient } from "../../../knowledge/agents/claude/driver.ts";
import { codexClient } from "../../../knowledge/agents/codex/driver.ts";
import { copilotClient } from "../../../knowledge/agents/copilot/driver.ts";
import { geminiClient } from "../../../knowledge/agents/gemini/driver.ts";
import type { Client } from "./client.ts";

const clients = [claudeClient, codexClient, geminiClient, copilotClient];

export const clientNamed = (name: string): Client | undefined => clients.find((client) => client.name === name);
