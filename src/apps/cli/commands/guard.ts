import type { Command } from "commander";
import { DEFAULT_AGENT } from "../../../knowledge/policy/known-agents.ts";

/** Only the help: the executable hands every other use of `guard` to the guard's own bundle. */
export function configure(command: Command): void {
  command.option("--agent <name>", "whose hook protocol to speak", DEFAULT_AGENT);
  command.addHelpText(
    "after",
    "\nIn CI, `cerrojo guard ci --base BRANCH` judges a branch's commits by the base's policy.",
  );
}
