import type { Agent } from "../agent.ts";

export const geminiDecide: Agent["decide"] = () => {
  throw new Error("Not built yet.");
};
