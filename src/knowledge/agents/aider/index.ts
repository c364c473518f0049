import type { Agent } from "../agent.ts";
import { hasAnyOf } from "../shared/context-files.ts";
import { aiderCallFor } from "./call-for.ts";
import { aiderConfig } from "./config.ts";
import { aiderContext } from "./context.ts";
import { aiderDecide } from "./decide.ts";
import { aiderLocks } from "./locks.ts";

export const aider: Agent = {
  name: "aider",
  title: "Aider",
  modes: ["default", "yes-always"],
  isUsedIn: hasAnyOf(".aider.conf.yml"),
  ownPaths: /(^|\/)\.aider/,
  instructionPlaces: [],
  configFiles: aiderConfig,
  howToLoad: (file) => `add \`read: [${file}]\` to .aider.conf.yml.`,
  settingsPaths: /(^|\/)\.aider\.conf\.yml$/,
  ignoreFile: ".aiderignore",
  statesRules: /\/CONVENTIONS(\.\w+)?\.md$/,
  context: aiderContext,
  decide: aiderDecide,
  callFor: aiderCallFor,
  locks: aiderLocks,
};
