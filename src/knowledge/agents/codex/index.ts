import type { Agent } from "../agent.ts";
import { hasAnyOf } from "../shared/context-files.ts";
import { codexCallFor } from "./call-for.ts";
import { codexContext } from "./context.ts";
import { codexDecide, codexFiles } from "./decide.ts";
import { codexLocks } from "./locks.ts";
import { codexProtocol } from "./protocol.ts";

export const codex: Agent = {
  name: "codex",
  title: "Codex",
  recordedWith: "0.177.4",
  modes: ["default", "read-only", "exec", "yolo"],
  isUsedIn: hasAnyOf(".codex", "AGENTS.override.md"),
  ownPaths: /(^|\/)(\.codex\/|AGENTS\.override\.md$)/,
  userInstructions: [".codex/AGENTS.override.md", ".codex/AGENTS.md"],
  instructionPlaces: [[/(?:^|\/)AGENTS\.override\.md$/, "instructions"]],
  configFiles: codexFiles,
  howToLoad: (file) => `make AGENTS.md a link to ${file}, or move the text there.`,
  settingsPaths: /(^|\/)\.codex\/config\.toml$/,
  hookFolder: ".codex",
  variables: /^CODEX_HOME$/,
  statesRules: /\/\.codex\/(rules|policies)\//,
  personalPaths: /(^|\/)AGENTS\.override\.md$/,
  credentials: "~/.codex/auth.json",
  context: codexContext,
  decide: codexDecide,
  callFor: codexCallFor,
  protocol: codexProtocol,
  locks: codexLocks,
};
