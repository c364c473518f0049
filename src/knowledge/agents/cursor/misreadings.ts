import type { ConfigFile, Misreading } from "../shared/config-file.ts";
import { type HookDialect, hookMisreadings } from "../shared/hook-misreadings.ts";
import { misnamedServers } from "../shared/server-tables.ts";

/** From its documentation. */
const HOOKS: HookDialect = {
  title: "Cursor",
  events: [
    "sessionStart sessionEnd preToolUse postToolUse postToolUseFailure subagentStart subagentStop beforeShellExecution",
    "afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit beforeSubmitPrompt preCompact",
    "stop afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit workspaceOpen",
  ].join(" "),
  types: ["command", "prompt"],
  needsType: false,
  commandKeys: ["command"],
  layout: "flat",
  ifBadHandler: "cannot run this hook",
  ifNoList: "cannot run these hooks",
};

export const inHooksFile = (file: ConfigFile): Misreading[] => hookMisreadings(HOOKS, file);
export const inServersFile = (file: ConfigFile): Misreading[] => misnamedServers("Cursor", "mcpServers", file);
