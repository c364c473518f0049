import { expect, test } from "vitest";
import { agent } from "../../src/apps/run/tools/agent.ts";
import { claudeDecide } from "../../src/knowledge/agents/claude/decide/index.ts";
import { handlersFor } from "../../src/knowledge/agents/claude/hooks/session-hooks.ts";
import { isTrusted } from "../../src/knowledge/agents/claude/settings/client-state.ts";
import { inMemory, onDisk, recordings } from "../support/recordings.ts";
import { calls, delegate, inert, play, read } from "./support.ts";

const marks = (text) => Array.from(text.matchAll(/mark:([^;]+);/g), (match) => match[1]);

test("the requests hold the files that Claude Code sent", async () => {
  const cases = ["claude-context.jsonl", "claude-context-more.jsonl"].flatMap(recordings);
  const got = [];
  for (const recorded of cases) {
    const { root, case: c, session } = inMemory(recorded);
    const main = (c.touch ?? []).map((file) => calls(read(`${root}/${file}`)));
    const { requests } = await play(session, { main }, { tools: [inert("Read")], window: 1e9, ask: async () => true });
    const [first, last] = [requests[0].text, requests.at(-1).text];
    got.push({ id: c.id, start: marks(first), onDemand: marks(last.slice(first.length)) });
  }
  expect(got).toEqual(cases.map(({ id, expect }) => ({ id, ...expect })));
});

async function decisionOf(recorded) {
  const inView = inMemory(recorded);
  const hasHooks = ["PreToolUse", "PermissionRequest"].some((event) => handlersFor(inView.session, event).length > 0);
  const { session, case: c, remove } = hasHooks ? onDisk(recorded) : inView;
  const turns = { main: [calls(c.subagent ? delegate(c.subagent) : c.call)], others: [calls(c.call)] };
  const ran = [];
  const tool = { ...inert(c.call.tool), run: async () => `${ran.push(c.call)}` };
  const { results } = await play({ ...session, subagent: undefined, untrusted: !isTrusted(session) }, turns, {
    tools: c.subagent && tool.name !== "Agent" ? [tool, agent] : c.subagent ? [agent] : [tool],
    ask: async (question) => c.subagent !== undefined && question.agent === "main",
  }).finally(remove);
  const { decision = "deny", by } = results.find(({ agent }) => !c.subagent || agent !== "main") ?? {};
  if (tool.name !== "Agent") expect(ran.length, c.id).toBe(Number(decision === "allow"));
  // The client shows its question while this hook runs, so the recording has a question.
  return decision === "deny" && by === "PermissionRequest hook" ? "ask" : decision;
}

function explained(recorded) {
  const { session, case: c } = inMemory(recorded);
  return claudeDecide(session, c.call).decision;
}

/** docs/run.md lists each of these. */
const DIFFERENCES = {
  // Glob and Grep are offered beside Bash.
  ...{ "readonly-86": "allow", "readonly-87": "allow", "sub-runner-4": "allow" },
  ...{ "agent-more-6": "allow", "agent-odd-5": "allow" },
  // Explore and Plan cannot write through their shell.
  ...{ "sub-builtin-explore-3": "deny", "sub-builtin-plan-3": "deny" },
  // The hooks of a folder that nobody has trusted do not start.
  ...{ "hook-untrusted-block": "allow", "hook-untrusted-allow": "ask" },
};

/** The gate treats all command lines alike, and the engine's own tests replay each of them. */
const sampled = (name, cases) => (name === "shell" ? cases.filter((_, index) => index % 20 === 0) : cases);

test.each(["permissions", "hooks", "shell", "decisions"])("the gate agrees with claude-%s", async (name) => {
  const [got, expected] = [[], []];
  for (const recorded of sampled(name, recordings(`claude-${name}.jsonl`))) {
    const { id, expect: seen } = recorded;
    const decision = await decisionOf(recorded);
    got.push(`${id} ${decision}`);
    // Where `explain` is known to differ from the client, which its own tests list, `run` follows `explain`.
    const isExplained = decision !== seen.decision && name === "shell" && decision === explained(recorded);
    expected.push(`${id} ${DIFFERENCES[id] ?? (isExplained ? decision : seen.decision)}`);
  }
  expect(got).toEqual(expected);
});
