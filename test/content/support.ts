import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { lazy } from "../../src/host/lazy.ts";
import { ask, policyWith, respondIn } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";

/** A repository whose files are committed on `main`, on a branch where `setup` has run. */
export function workingRepo(files, setup = "") {
  const repo = scratch(files, { git: false });
  const start = "git init -qb main --template=; git add -A; git commit -qm start; git switch -qc work";
  execFileSync("bash", ["-ec", `${start}\n${setup}`], { cwd: repo.root, env: repo.env, stdio: "pipe" });
  return repo;
}

/** What the guard says of a call or, without one, what the gate in CI says of the branch. */
export function verdictOn(repo, call, options) {
  if (call?.agent) {
    const payload = JSON.stringify({ ...call.payload, cwd: repo.root, workspace_roots: [repo.root] });
    const { stdout, stderr } = respondIn(repo, payload, { agent: call.agent });
    const reason = stdout + stderr;
    expect(reason).not.toContain("refused this call, because");
    return { got: reason.includes("Never do that") ? "stop" : "pass", reason };
  }
  if (call) {
    const { answer, reason } = ask(repo, call, options);
    expect(reason ?? "").not.toMatch(/the guard failed|does not load|is broken/);
    return { got: answer === "pass" ? "pass" : "stop", reason };
  }
  const { status, stdout, stderr } = repo.cerrojo(["guard", "ci", "--base", "main"]);
  return { got: ["pass", "stop"][status], reason: stdout + stderr };
}

export const edit = (file_path, old_string, new_string, more) => [
  "Edit",
  { file_path, old_string, new_string, ...more },
];
export const write = (file_path, content) => ["Write", { file_path, content }];
/** A call in another agent's own payload. */
export function callOf(agent, tool, input) {
  const event = { gemini: "BeforeTool", cursor: "preToolUse" }[agent] ?? "PreToolUse";
  const named = { hook_event_name: event, tool_name: tool, tool_input: input };
  return { agent, payload: agent === "copilot" ? { toolName: tool, toolArgs: JSON.stringify(input) } : named };
}
export const append = (file, text) => `cat >> ${file} <<'END'\n${text}\nEND`;

/** One repository under one rule, with the calls that it must stop and those that it must pass, each by name. */
export function cases(title, rule, files, { setup, stop = {}, pass = {}, missed = {} }) {
  const repo = lazy(() => workingRepo({ "cerrojo.toml": policyWith({ rule }), ...files }, setup));
  describe(title, () => {
    for (const [want, calls] of Object.entries({ stop, pass })) {
      test.each(Object.entries(calls))(`${want}: %s`, (_, call) => {
        const { got, reason } = verdictOn(repo(), call);
        expect(got, reason).toBe(want);
      });
    }
    for (const [name, call] of Object.entries(missed))
      test.fails(`should stop, and does not: ${name}`, () => expect(verdictOn(repo(), call).got).toBe("stop"));
  });
}
