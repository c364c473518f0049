// Generated from src/knowledge/agents/ by scripts/generate.mjs: the guard reads a policy without loading any agent.

export const AGENT_NAMES = [
  "claude",
  "codex",
  "gemini",
  "copilot",
  "cursor",
  "aider",
  "opencode",
] as const;

/** The files, from the project or from HOME, in which an agent is told to run the guard, or told not to. */
export const HOOK_FILES = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".codex/hooks.json",
  ".codex/config.toml",
  ".gemini/settings.json",
  ".github/hooks/cerrojo.json",
  ".copilot/hooks/cerrojo.json",
  ".github/copilot/settings.json",
  ".github/copilot/settings.local.json",
  ".copilot/settings.json",
  ".cursor/hooks.json",
  ".opencode/plugins/cerrojo.js",
  ".config/opencode/plugins/cerrojo.js",
  "opencode.json",
  "opencode.jsonc",
  ".opencode/opencode.json",
  ".opencode/opencode.jsonc",
  ".config/opencode/opencode.json",
  ".config/opencode/opencode.jsonc",
];
