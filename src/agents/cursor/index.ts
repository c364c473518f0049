import { join } from "../../host/paths.ts";
import type { Agent } from "../agent.ts";
import { cursorCallFor } from "./call-for.ts";
import { cursorContext } from "./context.ts";
import { cursorDecide, cursorFiles } from "./decide.ts";
import { cursorLocks } from "./locks.ts";
import { cursorProtocol } from "./protocol.ts";
import { cursorRulesOf } from "./rules.ts";

const OWN_FILES = [".cursor", ".cursorrules", ".cursorignore"];

export const cursor: Agent = {
  name: "cursor",
  title: "Cursor",
  modes: ["default", "force"],
  isUsedIn: (host, root) => OWN_FILES.some((name) => host.stat(join(root, name))),
  configFiles: cursorFiles,
  scopedRules: ({ host, cwd }) => cursorRulesOf(host, cwd),
  context: cursorContext,
  decide: cursorDecide,
  callFor: cursorCallFor,
  protocol: cursorProtocol,
  locks: cursorLocks,
};
