import type { Host } from "../../host/host.ts";
import { protocols } from "./protocols.ts";

/** Whether an agent started this process. Any client may say so with `AI_AGENT`. */
export const isAgentAtWork = (env: Host["env"], hasTerminal: boolean): boolean =>
  Boolean(env.AI_AGENT) || protocols.some((protocol) => protocol.isAtWork(env, hasTerminal));
