import type { Agent } from "../agent.ts";
import { callsWith } from "../shared/call-for.ts";
import { hasAnyOf } from "../shared/context-files.ts";
import { opencodeFiles } from "./config.ts";
import { opencodeContext } from "./context.ts";
import { opencodeDecide } from "./decide.ts";
import { opencodeLocks } from "./locks.ts";
import { opencodeProtocol } from "./protocol.ts";

export const opencode: Agent = {
  name: "opencode",
  title: "OpenCode",
  recordedWith: "2.2.5",
  modes: ["default", "plan", "auto"],
  isUsedIn: hasAnyOf("opencode.json", "opencode.jsonc", ".opencode"),
  ownPaths: /(^|\/)(\.opencode(\/|$)|opencode\.jsonc?$)/,
  userInstructions: [".config/opencode/AGENTS.md"],
  instructionPlaces: [
    [/(?:^|\/)\.opencode\/agents?\/.+\.md$/, "subagent"],
    [/(?:^|\/)\.opencode\/commands?\/.+\.md$/, "command"],
    [/(?:^|\/)\.opencode\/skills?\/[^/]+\/SKILL\.md$/, "skill"],
  ],
  configFiles: opencodeFiles,
  howToLoad: (file) => `add "${file}" to \`instructions\` in opencode.json.`,
  settingsPaths: /(^|\/)opencode\.jsonc?$/,
  variables: /^OPENCODE_(CONFIG(_DIR|_CONTENT)?|PERMISSION|PURE|DISABLE_(PROJECT_CONFIG|CLAUDE_CODE\w*))$/,
  context: opencodeContext,
  decide: opencodeDecide,
  // In the words of version 1.
  callFor: callsWith({
    shell: (command, workdir) => ["bash", { command, workdir }],
    read: (filePath) => ["read", { filePath }],
    search: (path, pattern, include) => ["grep", { pattern, path, include }],
    write: (filePath, content) => ["write", { filePath, content }],
    edit: (filePath, edit) => ["edit", { filePath, oldString: edit.old, newString: edit.new, replaceAll: edit.all }],
    fetch: (url) => ["webfetch", { url, format: "text" }],
    mcpPrefix: "$1_",
  }),
  protocol: opencodeProtocol,
  locks: opencodeLocks,
};
