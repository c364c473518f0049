import type { Agent } from "../agent.ts";

export const cursorDecide: Agent["decide"] = () => {
  throw new Error("Not built yet.");
};
