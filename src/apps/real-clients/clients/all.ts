import { claudeClient } from "./claude.ts";
import type { Client } from "./client.ts";
import { codexClient } from "./codex.ts";
import { copilotClient } from "./copilot.ts";
import { geminiClient } from "./gemini.ts";

const clients = [claudeClient, codexClient, geminiClient, copilotClient];

export const clientNamed = (name: string): Client | undefined => clients.find((client) => client.name === name);
