import type { AgentChecks } from "../../../../analysis/checks/check.ts";
import { codex } from "../index.ts";
import { codexCapExceeded } from "./codex-cap-exceeded.ts";

export const codexChecks: AgentChecks = { agent: codex, checks: [codexCapExceeded] };
