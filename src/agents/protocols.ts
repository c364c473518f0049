import { claudeProtocol } from "./claude/protocol.ts";
import { codexProtocol } from "./codex/protocol.ts";
import { copilotProtocol } from "./copilot/protocol.ts";
import { cursorProtocol } from "./cursor/protocol.ts";
import { geminiProtocol } from "./gemini/protocol.ts";
import type { GuardProtocol } from "./protocol.ts";

/** Listed apart from the agents, so that the guard's bundle holds nothing else of one. */
export const protocols: readonly GuardProtocol[] = [
  claudeProtocol,
  codexProtocol,
  geminiProtocol,
  copilotProtocol,
  cursorProtocol,
];
