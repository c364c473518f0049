// The call that a person means when they ask `explain` or the lab about an action.

import type { Action } from "../../effects/action.ts";
import { type Host, isFile } from "../../host/host.ts";
import { resolve } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { ToolCall } from "../../knowledge/agents/session.ts";
import { loadPolicy } from "../../knowledge/policy/load.ts";
import { isContentPattern, patternsOf } from "../../knowledge/policy/policy.ts";

/** A write with no text given. Under a rule on content it must be an empty edit, or it would count as emptying the file. */
export function plainWrite(host: Host, cwd: string, path: string): Action {
  const isJudged = loadPolicy(host, cwd)?.policy?.rules.flatMap(patternsOf).some(isContentPattern);
  return isJudged && isFile(host, resolve(cwd, path))
    ? { kind: "write", path, edits: [{ old: "", new: "" }] }
    : { kind: "write", path };
}

/** Each agent has its own name for `mcp__server__tool`. A tool that it does not know is called as it was named. */
export const askedCall = (agent: Agent, action: Action, cwd: string): ToolCall | undefined =>
  agent.callFor(action, cwd) ?? (action.kind === "tool" ? { tool: action.name, input: action.input ?? {} } : undefined);
