import { respond } from "../../src/apps/guard/respond.ts";
import { protocols } from "../../src/knowledge/agents/protocols.ts";
import * as scanner from "../../src/syntax/formats/secrets.ts";

/** A policy with one rule for each entry: its id, and its other lines. */
export const policyWith = (rules, top = "") =>
  `version = 1\n${top}\n${Object.entries(rules)
    .map(([id, lines]) => `[[rule]]\nid = "${id}"\nsay = "Never do that."\n${lines}\n`)
    .join("\n")}`;

/** Claude Code's payload for a shell command, or for `[tool, input]`. */
export function payloadOf(call, cwd) {
  const [tool_name, tool_input] = typeof call === "string" ? ["Bash", { command: call }] : call;
  return JSON.stringify({ hook_event_name: "PreToolUse", permission_mode: "default", cwd, tool_name, tool_input });
}

export function answerIn({ stdout }) {
  const output = JSON.parse(stdout || "{}").hookSpecificOutput;
  return { answer: output?.permissionDecision ?? "pass", reason: output?.permissionDecisionReason };
}

/** Runs the guard in this process. */
export const respondIn = (repo, input, { agent = "claude", ...more } = {}) =>
  respond(input, {
    registered: protocols.find((protocol) => protocol.agent === agent),
    ...{ host: repo.host(), cwd: repo.root, scanner, deadlineMs: 60_000, ...more },
  });

export const ask = (repo, call, { from = repo.root, ...more } = {}) =>
  answerIn(respondIn(repo, payloadOf(call, from), more));
