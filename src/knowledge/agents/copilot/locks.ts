import { yamlString } from "../../../syntax/formats/yaml.ts";
import type { Locks } from "../locks.ts";
import { asGlobs } from "../native-rules.ts";
import { registering } from "../shared/registering.ts";
import { MANAGED } from "./hooks.ts";

// A command that exits with an error still raises `postToolUse` here.
const register = registering(
  { tool: ["preToolUse"], after: ["postToolUse"], stop: ["agentStop"] },
  ({ unix, windows }, timeoutSec) => ({ type: "command", bash: unix, powershell: windows, timeoutSec }),
);

// No native rules: a repository cannot hold any for its tools.
const FENCE = "---\n";

export const copilotLocks: Locks = {
  skipping(ruleFile) {
    if (ruleFile.kind !== "file" || !ruleFile.file.startsWith(".claude/rules/")) return ruleFile;
    const rest = ruleFile.text.startsWith(FENCE) ? ruleFile.text.slice(FENCE.length) : `${FENCE}\n${ruleFile.text}`;
    return { ...ruleFile, text: `${FENCE}excludeAgent: coding-agent\n${rest}` };
  },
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
    switchedOffBy: /disableAllHooks\W{1,8}true/i,
    register: (file, commands) => [{ kind: "json-key", file, at: ["version"], value: 1 }, ...register(file, commands)],
  },
  mcp: (value) => ({ kind: "json-key", file: ".mcp.json", at: ["mcpServers", "cerrojo"], value }),
  step: "Trust this folder when it asks. Until then the hooks are skipped without a word.",
};
