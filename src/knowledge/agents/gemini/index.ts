import type { Agent } from "../agent.ts";
import { callsWith } from "../shared/call-for.ts";
import { hasAnyOf } from "../shared/context-files.ts";
import { geminiContext } from "./context.ts";
import { geminiDecide, geminiFiles } from "./decide.ts";
import { geminiLocks } from "./locks.ts";
import { geminiProtocol } from "./protocol.ts";

export const gemini: Agent = {
  name: "gemini",
  title: "Gemini CLI",
  recordedWith: "0.72.0",
  modes: ["default", "auto_edit", "plan", "yolo"],
  isUsedIn: hasAnyOf("GEMINI.md", ".gemini/settings.json", ".gemini/GEMINI.md", ".gemini/commands", ".geminiignore"),
  ownPaths: /(^|\/)(\.gemini|GEMINI\.md$)/,
  userInstructions: [".gemini/GEMINI.md"],
  instructionPlaces: [
    [/(?:^|\/)GEMINI\.md$/, "instructions"],
    [/(?:^|\/)\.gemini\/commands\/.+\.toml$/, "command"],
  ],
  misnamings: [[/^gemini\.md$/i, "GEMINI.md"]],
  commandFile: (name) => `.gemini/commands/${name.replaceAll(":", "/")}.toml`,
  configFiles: geminiFiles,
  howToLoad: (file) => `put the line \`@./${file}\` in GEMINI.md.`,
  settingsPaths: /(^|\/)\.gemini\/settings(\.local)?\.json$/,
  ignoreFile: ".geminiignore",
  hookFolder: ".gemini",
  hooksOffSwitch: [["hooksConfig", "enabled"], false],
  variables: /^GEMINI_(SYSTEM_MD|CLI_HOME|CLI_TRUST_WORKSPACE|CLI_SYSTEM_SETTINGS_PATH)$/,
  statesRules: /\/GEMINI(\.\w+)?\.md$|\/\.gemini\/(rules|policies)\//,
  credentials: "~/.gemini/oauth_creds.json",
  context: geminiContext,
  decide: geminiDecide,
  callFor: callsWith({
    shell: (command, dir_path) => ["run_shell_command", { command, dir_path }],
    read: (file_path) => ["read_file", { file_path }],
    search: (dir_path, pattern, include_pattern) => ["grep_search", { pattern, dir_path, include_pattern }],
    write: (file_path, content) => ["write_file", { file_path, content }],
    edit: (file_path, { old, new: new_string, all }) => [
      "replace",
      { file_path, instruction: "Change the text.", old_string: old, new_string, allow_multiple: all },
    ],
    fetch: (url) => ["web_fetch", { prompt: `Summarise ${url}` }],
    mcpPrefix: "mcp_$1_",
  }),
  protocol: geminiProtocol,
  locks: geminiLocks,
};
