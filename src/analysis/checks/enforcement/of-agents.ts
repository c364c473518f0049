// Generated from the folders of src/knowledge/agents/ by scripts/generate.mjs.
import { claudeOwnLocks } from "../../../knowledge/agents/claude/checks/own-locks.ts";
import type { OwnLocks } from "./ban.ts";

export const ownLocks: readonly OwnLocks[] = [claudeOwnLocks];
