import type { Agent } from "../agent.ts";

export const codexDecide: Agent["decide"] = () => {
  throw new Error("Not built yet.");
};
