import type { Action } from "../../effects/action.ts";
import type { Host } from "../../host/host.ts";
import type { HookOutcome } from "./decision.ts";
import type { ToolCall } from "./session.ts";

export interface HookRequest {
  readonly call: ToolCall;
  readonly cwd: string;
  /** False where an ask may not reach a person. */
  readonly canAsk: boolean;
  /** Given by an agent that sends calls under several events, and wants the answer to name the same one. */
  readonly event?: string;
  /** After a call, where the agent says so: how long it ran, without the wait for a person's approval. */
  readonly tookMs?: number;
}

/** How the guard talks to one agent. It is bundled into the guard, so it imports nothing heavy. */
export interface GuardProtocol {
  readonly agent: string;
  /** The files, from the project or from HOME, in which the guard is registered with this agent. */
  readonly registration?: readonly string[];
  /** The variable in which the client tells a hook the project's folder. */
  readonly projectVariable?: string;
  /** The client starts a hook in whichever folder the agent has gone to, and not in the project's. */
  readonly hooksFollowCwd?: boolean;
  /** Other agents run the hooks that are registered with this one. */
  readonly othersRunItsHooks?: boolean;
  /** Whether this agent started the process, by what the client sets for the commands that it runs. */
  isAtWork(env: Host["env"], hasTerminal: boolean): boolean;
  /** Whether this agent sent the payload, for a registration that another agent also runs. */
  sent(payload: Readonly<Record<string, unknown>>): boolean;
  /** Undefined for a payload that holds no tool call. */
  request(payload: Readonly<Record<string, unknown>>): HookRequest | undefined;
  actions(call: ToolCall): readonly Action[];
  /** What the guard prints and exits with. Without a refusal it says nothing, where the client accepts that. */
  answer(refusal?: { readonly answer: "ask" | "deny"; readonly reason: string }, request?: HookRequest): HookOutcome;
  /** What the guard prints after a call, so that the model reads `text`. `payload` is that of the hook after the call. */
  tell(text: string, payload: Readonly<Record<string, unknown>>): HookOutcome;
}
