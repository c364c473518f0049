import type { AgentChecks } from "../../../../analysis/checks/check.ts";
import { skillFormat } from "../../shared/definitions.ts";
import { cursor } from "../index.ts";

export const cursorChecks: AgentChecks = {
  agent: cursor,
  checks: [],
  // Cursor was not run, so its skills are held only to the Agent Skills format.
  definitions: [skillFormat([".cursor/skills"], () => undefined)],
};
