import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Hook } from "../../knowledge/agents/decision.ts";
import type { Session, ToolCall } from "../../knowledge/agents/session.ts";

/** A command that nothing forbids, with which to learn what any command meets. */
export const plainCommand = (agent: Agent, cwd: string, command = "true"): ToolCall | undefined =>
  agent.callFor({ kind: "shell", command }, cwd);

/** The same, with a read and a write. */
export const plainCalls = (agent: Agent, cwd: string, command?: string): ToolCall[] =>
  [
    plainCommand(agent, cwd, command),
    agent.callFor({ kind: "read", path: "a" }, cwd),
    agent.callFor({ kind: "write", path: "a" }, cwd),
  ].filter((call) => call !== undefined);

export function hooksMet({ session }: { readonly session: Session }, agent: Agent): Hook[] {
  // A hook that is narrowed to some commands mostly takes git's.
  const hooks = plainCalls(agent, session.cwd, "git status").flatMap((call) => agent.decide(session, call).hooks);
  return [...new Map(hooks.map((hook) => [hook.id, hook])).values()];
}
