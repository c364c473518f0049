import { agents } from "./all.ts";
import type { GuardProtocol } from "./protocol.ts";

/** The guard's build replaces this file with a list of each folder's `protocol.ts`, to hold nothing else of an agent. */
export const protocols: readonly GuardProtocol[] = agents.flatMap((agent) => agent.protocol ?? []);
