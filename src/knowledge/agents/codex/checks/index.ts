import type { AgentChecks } from "../../../../analysis/checks/check.ts";
import { codex } from "../index.ts";
import { codexCapExceeded } from "./codex-cap-exceeded.ts";
import { codexDefinitions } from "./definitions.ts";

export const codexChecks: AgentChecks = { agent: codex, checks: [codexCapExceeded], definitions: codexDefinitions };
