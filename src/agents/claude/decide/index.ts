import type { Agent } from "../../agent.ts";

export const claudeDecide: Agent["decide"] = () => {
  throw new Error("Not built yet.");
};
export const claudeCallFor: Agent["callFor"] = () => undefined;
