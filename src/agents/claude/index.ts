import { join } from "../../host/paths.ts";
import type { Agent } from "../agent.ts";
import { claudeContext } from "./context/index.ts";
import { claudeCallFor } from "./decide/call-for.ts";
import { claudeDecide } from "./decide/index.ts";
import { claudeLocks } from "./locks.ts";
import { MODES } from "./names.ts";
import { claudeProtocol } from "./protocol.ts";
import { claudeWrittenSettings } from "./written.ts";

export const claude: Agent = {
  name: "claude",
  title: "Claude Code",
  recordedWith: "2.1.328",
  modes: MODES,
  isUsedIn: (host, root) => ["CLAUDE.md", "CLAUDE.local.md", ".claude"].some((name) => host.stat(join(root, name))),
  writtenSettings: claudeWrittenSettings,
  context: claudeContext,
  decide: claudeDecide,
  callFor: claudeCallFor,
  protocol: claudeProtocol,
  locks: claudeLocks,
};
