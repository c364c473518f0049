import type { Agent } from "../agent.ts";

export const aiderDecide: Agent["decide"] = () => {
  throw new Error("Not built yet.");
};
