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

/** The agent that we assume where a person names none. */
export const DEFAULT_AGENT: string = "claude";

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

export const HOOK_OFF_SWITCHES = [
  /disableAllHooks\W{1,8}true/i,
  /^[ \t]*(features\.)?(codex_)?hooks[ \t]*=[ \t]*false/m,
  /"(hooksConfig|hooks)"\s*:\s*\{[^{}]{0,500}("enabled"\s*:\s*false|"disabled"\s*:\s*\[[^\]]{0,500}cerrojo)/,
  /"plugins?"\s*:\s*\[[^\]]{0,2000}"-(cerrojo|c?e?r?r?o?j?\*)/,
];

export const AGENT_CREDENTIALS = [
  "~/.claude/.credentials.json",
  "~/.codex/auth.json",
  "~/.gemini/oauth_creds.json",
];

export const AGENT_RULE_FILES = /\/CLAUDE(\.\w+)?\.md$|\/\.claude\/(rules|policies)\/|\/\.codex\/(rules|policies)\/|\/GEMINI(\.\w+)?\.md$|\/\.gemini\/(rules|policies)\/|\/copilot-instructions(\.\w+)?\.md$|\/\.github\/instructions\/|\/\.cursor\/(rules|policies)\/|\/\.cursorrules$|\/CONVENTIONS(\.\w+)?\.md$/i;
