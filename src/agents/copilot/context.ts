import type { Agent } from "../agent.ts";

export const copilotContext: Agent["context"] = () => ({ start: [], onDemand: [], listed: [], skipped: [] });
