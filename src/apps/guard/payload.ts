// What the hooks before and after a call both read from the agent's payload.
import type { Action } from "../../effects/action.ts";
import type { GuardProtocol, HookRequest } from "../../knowledge/agents/protocol.ts";
import { protocols } from "../../knowledge/agents/protocols.ts";
import { jsonIn } from "../../syntax/formats/record.ts";

export type Payload = Readonly<Record<string, unknown>>;

export function parsePayload(input: string): Payload | undefined {
  // On its way through PowerShell, a payload can gain more than one byte order mark.
  const payload = jsonIn(input.trimStart());
  return typeof payload === "object" && payload !== null ? (payload as Payload) : undefined;
}

/** Where other agents also run the registered agent's hooks, the payload shows which of them sent it. */
export const senderOf = (payload: Payload, registered: GuardProtocol): GuardProtocol =>
  registered.othersRunItsHooks
    ? (protocols.find((other) => other !== registered && other.sent(payload)) ?? registered)
    : registered;

export function summaryOf(tool: string, actions: readonly Action[]): string {
  const action = actions.find(({ kind }) => kind !== "tool");
  if (action?.kind === "shell") return action.command;
  return action && action.kind !== "tool" ? `${tool} ${action.kind === "fetch" ? action.url : action.path}` : tool;
}

/** Gemini CLI and Copilot give a call no id. */
export const callId = ({ tool_use_id: id }: Payload, { call }: HookRequest): string =>
  typeof id === "string" ? id : JSON.stringify(call);
