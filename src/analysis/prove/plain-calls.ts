import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Hook } from "../../knowledge/agents/decision.ts";
import type { Session, ToolCall } from "../../knowledge/agents/session.ts";

/** A harmless command, used to find out which hooks and guards a command meets. */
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
  // `git status`, because a hook that is limited to some commands is usually limited to git.
  const hooks = plainCalls(agent, session.cwd, "git status").flatMap((call) => agent.decide(session, call).hooks);
  return [...new Map(hooks.map((hook) => [hook.id, hook])).values()];
}
