import type { ConfigFile, Misreading } from "../shared/config-file.ts";
import { type HookDialect, hookMisreadings } from "../shared/hook-misreadings.ts";

const HOOKS: HookDialect = {
  title: "Copilot",
  // Its own names, then those of Claude Code that it also takes.
  events: [
    "sessionStart sessionEnd userPromptSubmitted preToolUse postToolUse postToolUseFailure permissionRequest agentStop",
    "subagentStart subagentStop errorOccurred preCompact notification",
    "preMcpToolCall userPromptTransformed postResult prePRDescription",
    "SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure PermissionRequest Stop",
    "SubagentStart SubagentStop ErrorOccurred PreCompact Notification",
  ].join(" "),
  types: ["command", "http", "prompt"],
  needsType: false,
  // The last three are VS Code's.
  commandKeys: ["bash", "command", "powershell", "exec", "linux", "osx", "windows"],
  layout: "either",
  ifBadHandler: "skips this hook",
  ifNoList: "runs none of this file's hooks",
};

export const misreadings = (file: ConfigFile): Misreading[] => hookMisreadings(HOOKS, file);
