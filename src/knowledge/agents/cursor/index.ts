import type { Agent } from "../agent.ts";
import { callsWith } from "../shared/call-for.ts";
import { hasAnyOf } from "../shared/context-files.ts";
import { cursorContext } from "./context.ts";
import { cursorDecide, cursorFiles } from "./decide.ts";
import { cursorLocks } from "./locks.ts";
import { cursorProtocol } from "./protocol.ts";
import { cursorRulesOf } from "./rules.ts";

export const cursor: Agent = {
  name: "cursor",
  title: "Cursor",
  modes: ["default", "force"],
  isUsedIn: hasAnyOf(".cursor", ".cursorrules", ".cursorignore"),
  ownPaths: /(^|\/)\.cursor/,
  instructionPlaces: [
    [/(?:^|\/)\.cursor\/rules\/.+\.mdc$/, "rule"],
    [/(?:^|\/)\.cursor\/commands\/.+\.md$/, "command"],
    [/^\.cursorrules$/, "instructions"],
  ],
  commandFile: (name) => `.cursor/commands/${name}.md`,
  configFiles: cursorFiles,
  scopedRules: ({ host, cwd }) => cursorRulesOf(host, cwd),
  settingsPaths: /(^|\/)\.cursor\/mcp\.json$/,
  ignoreFile: ".cursorignore",
  hookFolder: ".cursor",
  statesRules: /\/\.cursor\/(rules|policies)\/|\/\.cursorrules$/,
  context: cursorContext,
  decide: cursorDecide,
  callFor: callsWith({
    shell: (command, cwd) => ["Shell", { command, cwd }],
    read: (file_path) => ["Read", { file_path }],
    search: (file_path, pattern, glob) => ["Grep", { pattern, file_path, glob }],
    write: (file_path, content) => ["Write", { file_path, content }],
    edit: (file_path, edit) => ["Write", { file_path, old_string: edit.old, new_string: edit.new }],
    delete: (file_path) => ["Delete", { file_path }],
    fetch: (url) => ["WebFetch", { url }],
    mcpPrefix: "MCP:",
  }),
  protocol: cursorProtocol,
  locks: cursorLocks,
};
