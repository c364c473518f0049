import type { Agent } from "../agent.ts";

export const geminiContext: Agent["context"] = () => ({ start: [], onDemand: [], listed: [], skipped: [] });
