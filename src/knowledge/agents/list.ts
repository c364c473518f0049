// Generated from the folders of src/knowledge/agents/ by scripts/generate.mjs.
import { claude } from "./claude/index.ts";
import { codex } from "./codex/index.ts";
import { gemini } from "./gemini/index.ts";
import { copilot } from "./copilot/index.ts";
import { cursor } from "./cursor/index.ts";
import { aider } from "./aider/index.ts";
import { opencode } from "./opencode/index.ts";
import type { Agent } from "./agent.ts";

export const agents: readonly Agent[] = [claude, codex, gemini, copilot, cursor, aider, opencode];
