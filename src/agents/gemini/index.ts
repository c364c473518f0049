import { join } from "../../host/paths.ts";
import type { Agent } from "../agent.ts";
import { geminiCallFor } from "./call-for.ts";
import { geminiContext } from "./context.ts";
import { geminiDecide, geminiFiles } from "./decide.ts";
import { geminiLocks } from "./locks.ts";
import { geminiProtocol } from "./protocol.ts";

const OWN_FILES = ["GEMINI.md", ".gemini/settings.json", ".gemini/GEMINI.md", ".gemini/commands", ".geminiignore"];

export const gemini: Agent = {
  name: "gemini",
  title: "Gemini CLI",
  recordedWith: "0.61.0",
  modes: ["default", "auto_edit", "plan", "yolo"],
  isUsedIn: (host, root) => OWN_FILES.some((name) => host.stat(join(root, name))),
  configFiles: geminiFiles,
  howToLoad: (file) => `put the line \`@./${file}\` in GEMINI.md.`,
  context: geminiContext,
  decide: geminiDecide,
  callFor: geminiCallFor,
  protocol: geminiProtocol,
  locks: geminiLocks,
};
