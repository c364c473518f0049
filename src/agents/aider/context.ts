import type { Agent } from "../agent.ts";

export const aiderContext: Agent["context"] = () => ({ start: [], onDemand: [], listed: [], skipped: [] });
