import type { Agent } from "../../agent.ts";

export const claudeContext: Agent["context"] = () => ({ start: [], onDemand: [], listed: [], skipped: [] });
