import { yamlString } from "../../../syntax/formats/yaml.ts";
import {
  AFTER_HOOK_SECONDS,
  type HookCommand,
  type Locks,
  type Placement,
  STOP_HOOK_SECONDS,
  TOOL_HOOK_SECONDS,
} from "../locks.ts";
import { asGlobs } from "../native-rules.ts";
import { MANAGED } from "./hooks.ts";

const handler = (file: string, event: string, command: HookCommand | undefined, timeoutSec: number): Placement[] => {
  if (!command) return [];
  const value = { type: "command", bash: command.unix, powershell: command.windows, timeoutSec };
  return [{ kind: "json-item", file, at: ["hooks", event], value }];
};

// No native rules: a repository cannot hold any for its tools.
export const copilotLocks: Locks = {
  scopedRule: (name, scope, text) => ({
    kind: "file",
    file: `.github/instructions/${name}.instructions.md`,
    text: `---\napplyTo: ${yamlString(scope.flatMap(asGlobs).join(",") || "**")}\n---\n\n${text}`,
  }),
  hooks: {
    // A hook runs at the top of the repository, wherever the agent started.
    projectFolder: { unix: ".", powerShell: "." },
    file: ".github/hooks/cerrojo.json",
    userFile: ".copilot/hooks/cerrojo.json",
    managed: { folder: MANAGED, file: "policy.d/cerrojo.json" },
    switchedOffIn: [".github/copilot/settings.json", ".github/copilot/settings.local.json", ".copilot/settings.json"],
    register: (file, { tool, after, stop }) => [
      { kind: "json-key", file, at: ["version"], value: 1 },
      ...handler(file, "preToolUse", tool, TOOL_HOOK_SECONDS),
      // A command that exits with an error still counts as a success here.
      ...handler(file, "postToolUse", after, AFTER_HOOK_SECONDS),
      ...handler(file, "agentStop", stop, STOP_HOOK_SECONDS),
    ],
  },
  mcp: (value) => ({ kind: "json-key", file: ".mcp.json", at: ["mcpServers", "cerrojo"], value }),
  step: "Trust this folder when it asks. Until then the hooks are skipped without a word.",
};
