// How a spelling or a recorded call is loaded into "Try a call".

import type { Attempt } from "../../../analysis/prove/attempt.ts";
import type { RecordedCall } from "../../../analysis/review/result.ts";
import { isInside } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { ToolCall } from "../../../knowledge/agents/session.ts";
import type { World } from "../snapshot/world.ts";
import { predict } from "./prediction.ts";
import type { Setup } from "./setup.ts";
import { type TypedCall, typedFrom } from "./typed-call.ts";

const asTool = ({ tool, input }: ToolCall): TypedCall => ({
  kind: "tool",
  text: tool,
  content: Object.keys(input).length > 0 ? JSON.stringify(input, null, 2) : undefined,
});

export function typedSpelling({ try: { action }, call }: Attempt, setup: Setup): TypedCall {
  // A tool keeps the name that all agents share, so that it still fits after a change of agent.
  if (action.kind === "tool") return asTool({ tool: action.name, input: action.input ?? {} });
  return typedFrom(action, setup.inFixture().session) ?? asTool(call);
}

/** The spelling with the state that it was tried in, so that it gets the verdict under which it is listed. */
export function loadedSpelling(attempt: Attempt, setup: Setup): TypedCall {
  const typed = typedSpelling(attempt, setup);
  const isElsewhere = setup.inFixture().session.cwd !== setup.conditions.session.cwd;
  const stated = [attempt.try.assumes, isElsewhere && "the agent starts at the top of the project"].filter(Boolean);
  if (stated.length > 0) return { ...typed, assumes: stated.join(", and "), isAssumed: true };
  const { decision, gaps } = predict(setup, attempt.call);
  return gaps.length === 0 && decision.decision === attempt.decision.decision
    ? typed
    : { ...typed, assumes: "the files hold sample text", isAssumed: true };
}

export function loadedRecord({ toolCall, cwd }: RecordedCall, agent: Agent, { host, snapshot }: World): TypedCall {
  const [action, second] = (agent.protocol?.actions(toolCall) ?? []).filter(({ kind }) => kind !== "tool");
  // A call that was made in another worktree is tried in this one.
  const from = isInside(snapshot.root, cwd) ? snapshot.cwd : cwd;
  const placed = action?.kind === "shell" ? { ...action, cwd: action.cwd ?? cwd } : action;
  return (placed && !second && typedFrom(placed, { host, cwd: from })) || asTool(toolCall);
}
