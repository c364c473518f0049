import { join } from "../../host/paths.ts";
import type { Agent } from "../agent.ts";
import { aiderCallFor } from "./call-for.ts";
import { aiderConfig } from "./config.ts";
import { aiderContext } from "./context.ts";
import { aiderDecide } from "./decide.ts";
import { aiderLocks } from "./locks.ts";

const OWN_FILES = [".aider.conf.yml"];

export const aider: Agent = {
  name: "aider",
  title: "Aider",
  modes: ["default", "yes-always"],
  isUsedIn: (host, root) => OWN_FILES.some((name) => host.stat(join(root, name))),
  configFiles: aiderConfig,
  howToLoad: (file) => `add \`read: [${file}]\` to .aider.conf.yml.`,
  context: aiderContext,
  decide: aiderDecide,
  callFor: aiderCallFor,
  locks: aiderLocks,
};
