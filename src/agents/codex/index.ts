import { join } from "../../host/paths.ts";
import type { Agent } from "../agent.ts";
import { codexCallFor } from "./call-for.ts";
import { codexContext } from "./context.ts";
import { codexDecide, codexFiles } from "./decide.ts";
import { codexLocks } from "./locks.ts";
import { codexProtocol } from "./protocol.ts";

const OWN_FILES = [".codex", "AGENTS.override.md"];

export const codex: Agent = {
  name: "codex",
  title: "Codex",
  recordedWith: "0.169.0",
  modes: ["default", "read-only", "exec", "yolo"],
  isUsedIn: (host, root) => OWN_FILES.some((name) => host.stat(join(root, name))),
  configFiles: codexFiles,
  howToLoad: (file) => `make AGENTS.md a link to ${file}, or move the text there.`,
  context: codexContext,
  decide: codexDecide,
  callFor: codexCallFor,
  protocol: codexProtocol,
  locks: codexLocks,
};
