import type { ConfigFile, Misreading } from "../shared/config-file.ts";
import { type HookDialect, hookMisreadings } from "../shared/hook-misreadings.ts";
import { misnamedServers } from "../shared/server-tables.ts";

const dialect = (ifBroken: string): HookDialect => ({
  title: "Codex",
  events:
    "SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse PreCompact PostCompact SubagentStart SubagentStop Stop SessionEnd Interrupt PreModelRequest PostModelRequest",
  types: ["command", "prompt", "agent", "mcp_tool"],
  needsType: true,
  commandKeys: ["command"],
  layout: "grouped",
  ifBadHandler: ifBroken,
  ifNoList: ifBroken,
});

export const inHooksFile = (file: ConfigFile): Misreading[] =>
  hookMisreadings(dialect("runs none of this file's hooks"), file);

export const inConfigFile = (file: ConfigFile): Misreading[] => [
  ...hookMisreadings(dialect("does not start"), file),
  ...misnamedServers("Codex", "mcp_servers", file),
];
