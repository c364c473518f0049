import type { GuardProtocol } from "../protocol.ts";

export const claudeProtocol = { agent: "claude" } as GuardProtocol;
