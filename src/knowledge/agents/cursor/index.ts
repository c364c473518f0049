import type { Agent } from "../agent.ts";
import { hasAnyOf } from "../shared/context-files.ts";
import { cursorCallFor } from "./call-for.ts";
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
  configFiles: cursorFiles,
  scopedRules: ({ host, cwd }) => cursorRulesOf(host, cwd),
  settingsPaths: /(^|\/)\.cursor\/mcp\.json$/,
  ignoreFile: ".cursorignore",
  hookFolder: ".cursor",
  context: cursorContext,
  decide: cursorDecide,
  callFor: cursorCallFor,
  protocol: cursorProtocol,
  locks: cursorLocks,
};
