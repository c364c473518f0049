import type { Agent } from "../agent.ts";
import { hasAnyOf } from "../shared/context-files.ts";
import { geminiCallFor } from "./call-for.ts";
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
  instructionPlaces: [[/(?:^|\/)GEMINI\.md$/, "instructions"]],
  configFiles: geminiFiles,
  howToLoad: (file) => `put the line \`@./${file}\` in GEMINI.md.`,
  settingsPaths: /(^|\/)\.gemini\/settings(\.local)?\.json$/,
  ignoreFile: ".geminiignore",
  hookFolder: ".gemini",
  hooksOffSwitch: [["hooksConfig", "enabled"], false],
  variables: /^GEMINI_(SYSTEM_MD|CLI_HOME|CLI_TRUST_WORKSPACE|CLI_SYSTEM_SETTINGS_PATH)$/,
  context: geminiContext,
  decide: geminiDecide,
  callFor: geminiCallFor,
  protocol: geminiProtocol,
  locks: geminiLocks,
};
