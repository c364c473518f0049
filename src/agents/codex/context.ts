import type { Agent } from "../agent.ts";

export const codexContext: Agent["context"] = () => ({ start: [], onDemand: [], listed: [], skipped: [] });
