import { expect, test } from "vitest";
import { agentKeyIgnored } from "../../../src/analysis/checks/agents/agent-key-ignored.ts";
import { openProject } from "../../../src/analysis/checks/project.ts";
import { agentNamed } from "../../../src/knowledge/agents/all.ts";
import { inMemory } from "../../support/recordings.ts";

const HOOK = { type: "command", command: "./guard" };
const group = (...hooks) => [{ hooks }];
const FILES = {
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  copilot: ".github/hooks/a.json",
  cursor: ".cursor/hooks.json",
};

test.each([
  ["codex", "a sound hook", { PreToolUse: group(HOOK) }, 0, 1],
  ["codex", "no type", { PreToolUse: group({ command: "./guard" }) }, 1, 0],
  ["codex", "a bad hook of another event", { PreToolUse: group(HOOK), Stop: group({ command: "a" }) }, 1, 0],
  ["codex", "another event with no list", { PreToolUse: group(HOOK), Stop: {} }, 1, 0],
  ["codex", "a hook outside a group, beside a sound one", { PreToolUse: [HOOK, ...group(HOOK)] }, 1, 1],
  ["gemini", "a capital in the type", { BeforeTool: group({ ...HOOK, type: "Command" }) }, 1, 0],
  ["gemini", "no command, beside a sound hook", { BeforeTool: group({ type: "command" }, HOOK) }, 1, 1],
  ["copilot", "an unknown type, beside a sound hook", { preToolUse: [{ ...HOOK, type: "shell" }, HOOK] }, 1, 1],
  ["copilot", "another event with no list", { preToolUse: [HOOK], agentStop: HOOK }, 1, 0],
  ["cursor", "a hook inside a group", { preToolUse: group(HOOK) }, 1, 0],
  ["cursor", "another event with no list", { preToolUse: [HOOK], stop: HOOK }, 1, 1],
])("%s, %s: a call meets only the hooks that `check` takes to run", (name, _, hooks, findings, running) => {
  const agent = agentNamed(name);
  const { session } = inMemory({ files: { [`repo/${FILES[name]}`]: JSON.stringify({ hooks }) } });
  const decision = agent.decide(session, agent.callFor({ kind: "shell", command: "ls" }, session.cwd));
  expect([...agentKeyIgnored.find(openProject(session.host, session.cwd))]).toHaveLength(findings);
  expect(decision.hooks).toHaveLength(running);
  expect(decision.steps.some(({ cause }) => cause.kind === "hook")).toBe(true);
});
