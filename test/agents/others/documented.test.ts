import { describe, expect, test } from "vitest";
import { agentNamed } from "../../../src/knowledge/agents/all.ts";
import { inMemory } from "../../support/recordings.ts";

const sessionWith = (files, more = {}) =>
  inMemory({
    files: Object.fromEntries(
      Object.entries(files).map(([name, text]) => [name.replace(/^(?!home\/)/, "repo/"), text]),
    ),
    ...more,
  }).session;
const names = (files) => files.map(({ path }) => path.replace("/case/repo/", ""));
const reasons = ({ skipped }) => Object.fromEntries(skipped.map((file) => [names([file]), file.reason]));
const decide = (name, session, action, outcomes) =>
  agentNamed(name).decide(session, agentNamed(name).callFor(action, session.cwd), outcomes);
const run = (command) => ({ kind: "shell", command });

describe("Cursor", () => {
  test("loads each kind of rule at its moment", () => {
    const session = sessionWith({
      "AGENTS.md": "A",
      "api/AGENTS.md": "B",
      "api/a.ts": "",
      ".cursor/rules/always.mdc": "\uFEFF---\r\nglobs: *.py\r\nalwaysApply: true\r\n---\r\nC",
      ".cursor/rules/deep/ts.mdc": "---\ndescription:\nglobs: *.tsx,*.ts\nalwaysApply: false\n---\nD",
      ".cursor/rules/py.mdc": '---\nglobs: ["**/*.py"]\n---\nE',
      ".cursor/rules/asked.mdc": "---\ndescription: On migrations\n---\nF",
      ".cursor/rules/manual.mdc": "G",
      ".cursor/rules/notes.txt": "H",
    });
    const context = agentNamed("cursor").context(session, { touch: ["api/a.ts", "api/a.ts"] });
    expect(names(context.start)).toEqual(["AGENTS.md", ".cursor/rules/always.mdc"]);
    expect(names(context.onDemand)).toEqual(["api/AGENTS.md", ".cursor/rules/deep/ts.mdc"]);
    expect(context.listed.map(({ text }) => text)).toEqual(["On migrations"]);
    expect(reasons(context)).toEqual({
      ".cursor/rules/manual.mdc": "manual",
      ".cursor/rules/notes.txt": "file-type",
      ".cursor/rules/py.mdc": "waiting",
    });
  });

  test.each([
    [run("git status"), "allow"],
    [run("git status && git push --force origin"), "deny"],
    [run("npm test"), "ask"],
    [{ kind: "read", path: ".env.local" }, "deny"],
    [{ kind: "write", path: "keys/a" }, "deny"],
    [{ kind: "write", path: "a.ts" }, "allow"],
    [{ kind: "fetch", url: "https://docs.example.com/a" }, "allow"],
    [{ kind: "tool", name: "mcp__db__drop" }, "deny"],
  ])("its lists make %j %s", (action, expected) => {
    const permissions = {
      allow: ["Shell(git)", "WebFetch(*.example.com)"],
      deny: ["Shell(git:push --force*)", "Read(.env*)", "Mcp(db:drop)"],
    };
    const session = sessionWith({ ".cursor/cli.json": JSON.stringify({ permissions }), ".cursorignore": "keys/\r\n" });
    expect(decide("cursor", session, action).decision).toBe(expected);
  });

  test.each([
    [false, "allow"],
    [true, "deny"],
  ])("a hook that crashes with failClosed %s gives %s", (failClosed, expected) => {
    const hooks = { beforeShellExecution: [{ command: "./guard", matcher: "push", failClosed }] };
    const session = sessionWith({ ".cursor/hooks.json": JSON.stringify({ hooks }) }, { mode: "force" });
    expect(decide("cursor", session, run("ls")).hooks).toEqual([]);
    const [{ id }] = decide("cursor", session, run("git push")).hooks;
    const outcomes = new Map([[id, { status: 1, stdout: "", stderr: "" }]]);
    expect(decide("cursor", session, run("git push"), outcomes).decision).toBe(expected);
  });
});

describe("Aider", () => {
  test("loads what the nearest read names, from the start folder", () => {
    const files = { "AGENTS.md": "A", "a/x": "", "home/.aider.conf.yml": "read: ~/mine.md", "home/mine.md": "B" };
    const context = (more, options) => agentNamed("aider").context(sessionWith({ ...files, ...more }, options));
    expect(names(context({}).start)).toEqual(["/case/home/mine.md"]);
    expect(reasons(context({}))).toEqual({ "AGENTS.md": "other-name" });
    const named = { ".aider.conf.yml": "read:\r\n  - AGENTS.md\r\n" };
    expect(names(context(named).start)).toEqual(["AGENTS.md"]);
    expect(reasons(context(named, { cwd: "repo/a" }))["a/AGENTS.md"]).toBe("missing");
  });

  test("asks before a command, and yes-always does not answer for one", () => {
    expect(decide("aider", sessionWith({}), run("ls"))).toMatchObject({ decision: "ask", certain: false });
    const session = sessionWith({ ".aider.conf.yml": "yes-always: true", ".aiderignore": ".env" });
    expect(decide("aider", session, run("ls")).decision).toBe("deny");
    expect(decide("aider", session, { kind: "write", path: "a.ts" }).decision).toBe("allow");
    expect(decide("aider", session, { kind: "read", path: ".env" }).decision).toBe("deny");
  });
});

describe("Codex", () => {
  const hooks = {
    ".codex/hooks.json": '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "./guard"}]}]}}',
  };
  const state = '[hooks.state."/case/repo/.codex/hooks.json:pre_tool_use:0:0"]\n';

  test.each([
    ["", { decision: "deny", certain: false }],
    [`${state}trusted_hash = "sha256:0"`, { decision: "deny", certain: true }],
    [`${state}enabled = false`, { decision: "allow", certain: true }],
  ])("a refusing hook counts as far as its user trusted it: %j", (config, expected) => {
    const session = sessionWith({ ...hooks, "home/.codex/config.toml": config });
    const refusal = { status: 2, stdout: "", stderr: "No." };
    const outcomes = new Map(decide("codex", session, run("ls")).hooks.map(({ id }) => [id, refusal]));
    expect(decide("codex", session, run("ls"), outcomes)).toMatchObject(expected);
  });

  test("a rules file that is more than calls leaves the answer open", () => {
    const rules =
      'FLAGS = ["-f"]\nprefix_rule(pattern=["git", "push", FLAGS], decision="forbidden")\nfor p in ["x"]:\n  pass';
    const session = sessionWith({ ".codex/rules/a.rules": rules });
    expect(decide("codex", session, run("git push -f"))).toMatchObject({
      decision: "deny",
      certain: true,
      at: { line: 2 },
    });
    expect(decide("codex", session, run("ls"))).toMatchObject({ decision: "allow", certain: false });
  });

  test("the sandbox confines a command, unless a rule allows it", () => {
    const session = sessionWith({ ".codex/rules/a.rules": 'prefix_rule(pattern=["make"])' });
    const { confinement } = decide("codex", session, run("touch x"));
    const closed = ["/case/repo/x", "/case/repo/.git/x", "/case/home/x"].filter((path) =>
      confinement.stops("write", path),
    );
    expect(closed).toEqual(["/case/repo/.git/x", "/case/home/x"]);
    expect(decide("codex", session, run("make")).confinement).toBeUndefined();
  });
});

test("Copilot runs an organisation's hooks in an untrusted folder, and with `disableAllHooks`", () => {
  const files = {
    "managed/policy.d/a.json": JSON.stringify({ version: 1, hooks: { preToolUse: [{ bash: "./guard" }] } }),
    "home/.copilot/settings.json": JSON.stringify({ disableAllHooks: true }),
  };
  expect(decide("copilot", inMemory({ files, trusted: false }).session, run("ls")).hooks).toMatchObject([
    { command: "./guard" },
  ]);
});

test("Cursor blocks on a hook's answer that is off its schema", () => {
  const session = sessionWith({ ".cursor/hooks.json": JSON.stringify({ hooks: { preToolUse: [{ command: "a" }] } }) });
  const read = { kind: "read", path: "a.md" };
  const [{ id }] = decide("cursor", session, read).hooks;
  const answerTo = (stdout) => decide("cursor", session, read, new Map([[id, { status: 0, stdout, stderr: "" }]]));
  expect(["{}", "ok", '{"permission":"allow"}'].map((text) => answerTo(text).decision)).toEqual([
    "deny",
    "deny",
    "allow",
  ]);
});
