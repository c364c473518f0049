import type { Action } from "../effects/action.ts";
import type { Host } from "../host/host.ts";
import type { AgentContext, ContextRequest } from "./context.ts";
import type { Decision, HookOutcomes } from "./decision.ts";
import type { Locks } from "./locks.ts";
import type { GuardProtocol } from "./protocol.ts";
import type { Session, ToolCall } from "./session.ts";

/** All that the product knows of one client. */
export interface Agent {
  /** As typed after `--agent`. */
  readonly name: string;
  readonly title: string;
  /** The client version that was recorded. Absent when only its documentation was read. */
  readonly recordedWith?: string;
  /** Its permission modes, the default first. */
  readonly modes: readonly string[];
  /** Whether the project holds files that only this agent reads. */
  isUsedIn(host: Host, root: string): boolean;
  context(session: Session, request?: ContextRequest): AgentContext;
  /** Ask once to learn which hooks the call meets, and again with their outcomes. */
  decide(session: Session, call: ToolCall, outcomes?: HookOutcomes): Decision;
  /** The call with which this agent would do `action` from `cwd`. */
  callFor(action: Action, cwd: string): ToolCall | undefined;
  /** Absent for an agent with no hooks. */
  readonly protocol?: GuardProtocol;
  readonly locks: Locks;
}
