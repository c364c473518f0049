import { quoteWord } from "../../../syntax/shell/quote.ts";
import type { Agent } from "../agent.ts";
import { callsWith } from "../shared/call-for.ts";
import { hasAnyOf } from "../shared/context-files.ts";
import { copilotContext } from "./context.ts";
import { copilotDecide, copilotOwnFiles } from "./decide.ts";
import { copilotLocks } from "./locks.ts";
import { copilotProtocol } from "./protocol.ts";
import { copilotRules } from "./rules.ts";

export const copilot: Agent = {
  name: "copilot",
  title: "Copilot",
  recordedWith: "1.0.102",
  modes: ["default", "allow-all"],
  isUsedIn: hasAnyOf(".github/copilot-instructions.md", ".github/instructions", ".github/hooks", ".github/copilot"),
  ownPaths: /(^|\/)\.github\/(copilot|instructions\/|hooks\/|agents\/|skills\/|mcp\.json$)|^\.vscode\/mcp\.json$/,
  userInstructions: [".copilot/copilot-instructions.md"],
  instructionPlaces: [
    [/^\.github\/copilot-instructions\.md$/, "instructions"],
    [/^\.github\/instructions\/.+\.instructions\.md$/, "rule"],
    [/^\.github\/prompts\/[^/]+\.prompt\.md$/, "command"],
  ],
  misnamings: [[/^(?:\.github\/)?copilot[-_.]instructions?\.md$/i, ".github/copilot-instructions.md"]],
  commandFile: (name) => `.github/prompts/${name}.prompt.md`,
  configFiles: copilotOwnFiles,
  scopedRules: (session) => copilotRules(session).filter(({ path }) => !path.includes("/.claude/")),
  howToLoad: (file) => `put the line \`@../${file}\` in .github/copilot-instructions.md.`,
  settingsPaths: /(^|\/)\.vscode\/mcp\.json$/,
  hookFolder: ".github/hooks",
  hooksOffSwitch: [["disableAllHooks"], true],
  variables: /^COPILOT_(HOME|CUSTOM_INSTRUCTIONS_DIRS)$/,
  statesRules: /\/copilot-instructions(\.\w+)?\.md$|\/\.github\/instructions\//,
  context: copilotContext,
  decide: copilotDecide,
  callFor: callsWith({
    shell: (command, folder) => [
      "bash",
      { command: folder ? `cd ${quoteWord(folder)} && ${command}` : command, description: "Run a command" },
    ],
    read: (path) => ["view", { path }],
    search: (path, pattern, glob) => ["grep", { pattern, paths: [path], glob, output_mode: "content" }],
    write: (path, file_text) => ["create", { path, file_text }],
    edit: (path, edit) => ["edit", { path, old_str: edit.old, new_str: edit.new }],
    fetch: (url) => ["web_fetch", { url }],
    mcpPrefix: "$1-",
  }),
  protocol: copilotProtocol,
  locks: copilotLocks,
};
