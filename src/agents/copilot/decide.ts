import type { Agent } from "../agent.ts";

export const copilotDecide: Agent["decide"] = () => {
  throw new Error("Not built yet.");
};
