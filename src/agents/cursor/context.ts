import type { Agent } from "../agent.ts";

export const cursorContext: Agent["context"] = () => ({ start: [], onDemand: [], listed: [], skipped: [] });
