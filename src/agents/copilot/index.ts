import { join } from "../../host/paths.ts";
import type { Agent } from "../agent.ts";
import { copilotCallFor } from "./call-for.ts";
import { copilotContext } from "./context.ts";
import { copilotDecide, copilotOwnFiles } from "./decide.ts";
import { copilotLocks } from "./locks.ts";
import { copilotProtocol } from "./protocol.ts";
import { copilotRules } from "./rules.ts";

const OWN_FILES = [".github/copilot-instructions.md", ".github/instructions", ".github/hooks", ".github/copilot"];

export const copilot: Agent = {
  name: "copilot",
  title: "Copilot",
  recordedWith: "1.0.102",
  modes: ["default", "allow-all"],
  isUsedIn: (host, root) => OWN_FILES.some((name) => host.stat(join(root, name))),
  configFiles: copilotOwnFiles,
  scopedRules: (session) => copilotRules(session).filter(({ path }) => !path.includes("/.claude/")),
  howToLoad: (file) => `put the line \`@../${file}\` in .github/copilot-instructions.md.`,
  context: copilotContext,
  decide: copilotDecide,
  callFor: copilotCallFor,
  protocol: copilotProtocol,
  locks: copilotLocks,
};
