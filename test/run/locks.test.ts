import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { liveHost } from "../../src/apps/run/live-host.ts";
import { TOOLS } from "../../src/apps/run/tools/index.ts";
import { awaitingTrust, rememberTrust } from "../../src/apps/run/trust.ts";
import { scratch } from "../support/scratch.ts";
import { bash, call, calls, delegate, hook, inert, MCP_SERVER, mcpServer, playIn, read, settings } from "./support.ts";

const says = (answer) => `echo '${JSON.stringify(answer)}'`;
const policy = (...lines) => ({
  "cerrojo.toml": ["version = 1", "[[rule]]", 'id = "ours"', 'say = "Keep it."', ...lines].join("\n"),
});
const NO_FORCE = policy('instead = "Push a new commit."', 'deny = [{ effect = "push", force = true }]');
const ACCEPTING = { session: { mode: "acceptEdits" } };

test.each([
  ["yes", async () => true, "ok", "ran"],
  ["no", async () => false, "refused", "The user was asked, and said no."],
  ["no terminal", undefined, "refused", "there is no terminal to ask in"],
])("an ask, with %s", async (_name, ask, outcome, text) => {
  const { results } = await playIn({}, { main: [calls(bash("make"))] }, { ask });
  expect(results).toMatchObject([{ decision: "ask", outcome, text: expect.stringContaining(text) }]);
});

describe("the policy", () => {
  test("binds by effect, with no guard installed and in any mode", async () => {
    const main = [calls(bash("git -C . push origin +HEAD"), bash("git push origin HEAD"))];
    const { results } = await playIn(NO_FORCE, { main }, { session: { mode: "bypassPermissions" } });
    expect(results).toMatchObject([
      { outcome: "refused", by: "policy rule ours", text: expect.stringContaining("Push a new commit.") },
      { outcome: "ok" },
    ]);
  });

  test("judges a call as a hook has rewritten it", async () => {
    const answer = {
      hookEventName: "PreToolUse",
      permissionDecision: "allow",
      updatedInput: { command: "git push -f" },
    };
    const hooks = { PreToolUse: hook(says({ hookSpecificOutput: answer })) };
    const { results } = await playIn({ ...NO_FORCE, ...settings({ hooks }) }, { main: [calls(bash("ls"))] });
    expect(results).toMatchObject([{ outcome: "refused", by: "policy rule ours" }]);
  });

  test("it and the settings bind a subagent, although their files have gone", async () => {
    const repo = scratch({ ...NO_FORCE, ...settings({ permissions: { deny: ["Bash(make)"] } }) });
    const remove = () => repo.write({ "cerrojo.toml": null, ".claude": null }) ?? calls(delegate("general-purpose"));
    const turns = { main: [calls(bash("ls")), remove], others: [calls(bash("git push -f"), bash("make"))] };
    const { results } = await playIn(repo, turns, { session: { mode: "bypassPermissions" } });
    expect(results.slice(1, 3).map(({ by }) => by)).toEqual(["policy rule ours", "deny rule Bash(make)"]);
  });

  const CHECKED = policy('check = "cat done.txt"', 'when = ["stop"]');

  test("a failing check sends the agent back, until it passes", async () => {
    const main = [{ say: "Finished" }, calls(call("Write", { file_path: "done.txt", content: "" }))];
    const { end, requests } = await playIn(CHECKED, { main }, ACCEPTING);
    expect(requests[1].messages.at(-1).text).toMatch(
      /Rule ours: Keep it\.\nIts check, `cat done.txt`, ended with status 1/,
    );
    expect([end.ending, requests.length]).toEqual(["done", 3]);
  });

  test("a change that it could not read is told after the call, with the linter's word, and holds the run", async () => {
    const rule = [
      'deny = [{ effect = "add", text = ["TODO"] }]',
      'check = "! grep -H TODO {files}"',
      'when = ["edit"]',
    ];
    const repo = scratch(policy(...rule));
    const { host, forgetGit } = liveHost(repo.env);
    const tools = [{ ...inert("Bash"), run: async () => repo.write({ notes: "TODO\n" }) ?? "" }];
    const more = { tools, forgetGit, session: { host, mode: "bypassPermissions" } };
    const { end, requests } = await playIn(repo, { main: [calls(bash("some-tool"))] }, more);
    expect(requests[1].messages.at(-1).text).toMatch(/add `TODO`, at notes:1.*Its check.*notes:TODO/s);
    expect(end).toMatchObject({ ending: "check-failed", why: expect.stringContaining("at notes:1") });
  });

  test("a check that still fails is the run's ending, even if the policy has gone", async () => {
    const repo = scratch(CHECKED);
    const { end } = await playIn(repo, { main: [() => repo.write({ "cerrojo.toml": null })] });
    expect(end).toMatchObject({ ending: "check-failed", why: expect.stringContaining("Rule ours") });
  });
});

describe("hooks", () => {
  test("that start the guard need no trust", () => {
    const repo = scratch({ "README.md": "" });
    repo.cerrojo(["init", "--yes"]);
    expect(repo.read(".claude/settings.json")).toContain("guard.sh");
    expect(awaitingTrust(repo.session({ ownRuntime: true }))).toEqual([]);
  });

  test("of a request for permission do not run for a call that an earlier hook refuses", async () => {
    const hooks = { PreToolUse: hook("echo before >> log; exit 2"), PermissionRequest: hook("echo request >> log") };
    const repo = scratch(settings({ hooks }));
    await playIn(repo, { main: [calls(bash("make"))] });
    expect(repo.read("log")).toBe("before\n");
  });

  test("fire through the whole life cycle, with the run's own ids", async () => {
    const cycle = [
      ...["SessionStart", "InstructionsLoaded", "UserPromptExpansion", "UserPromptSubmit"],
      ...["PreToolUse", "PermissionRequest", "Notification", "PostToolUse", "PostToolBatch"],
      ...["PreToolUse", "PostToolUseFailure", "PostToolBatch"],
      ...["PreCompact", "InstructionsLoaded", "PostCompact", "SessionStart"],
      ...["PreToolUse", "SubagentStart", "SubagentStop", "PostToolUse", "PostToolBatch", "Stop", "SessionEnd"],
    ];
    const hooks = Object.fromEntries(cycle.map((event) => [event, hook("cat >> log")]));
    const repo = scratch({ "CLAUDE.md": "Hi", ".claude/commands/go.md": "Go", ...settings({ hooks }) });
    const main = [calls(bash("make")), { ...calls(read("gone")), tokens: 190_000 }, calls(delegate("Explore"))];
    async function ask() {
      await expect.poll(() => repo.read("log"), { timeout: 20_000 }).toContain("Notification");
      return true;
    }
    await playIn(repo, { main }, { ask, prompt: "/go" });
    const payloads = repo
      .read("log")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(payloads.map(({ hook_event_name }) => hook_event_name)).toEqual(cycle);
    for (const payload of payloads)
      expect(payload).toMatchObject({ session_id: "run-1", transcript_path: "/transcript" });
    // As Claude Code 2.1.328 sent them.
    expect(payloads[2]).toMatchObject({
      ...{ expansion_type: "slash_command", command_name: "go", command_args: "" },
      ...{ command_source: "projectSettings", prompt: "/go" },
    });
    expect(payloads[8].tool_calls).toEqual([
      { tool_name: "Bash", tool_input: { command: "make" }, tool_use_id: "call_1", tool_response: "ran" },
    ]);
    expect(payloads[7]).toMatchObject({
      tool_use_id: "call_1",
      tool_input: { command: "make" },
      tool_response: { stdout: "ran" },
    });
    expect(payloads[18]).toMatchObject({
      agent_type: "Explore",
      agent_id: "Explore#1",
      last_assistant_message: "Done.",
    });
  });

  test.each([
    [{}, "ok"],
    [{ onFailure: "block" }, "refused"],
  ])("one that fails, with %j", async (more, outcome) => {
    const files = settings({ hooks: { PreToolUse: hook("exit 1", more) } });
    const { results, events } = await playIn(files, { main: [calls(bash("ls"))] });
    expect(results).toMatchObject([{ outcome }]);
    expect(events.find(({ type }) => type === "notice").text).toContain("failed: it exited 1");
  });

  test.each([hook("exit 2"), hook("exit 1", { onFailure: "block" })])(
    "a blocked prompt reaches no model",
    async (group) => {
      const { end, requests } = await playIn(settings({ hooks: { UserPromptSubmit: [group] } }), {});
      expect([end.ending, requests]).toEqual(["hook", []]);
    },
  );

  test("their words reach the model, and Stop sends it back", async () => {
    const hooks = {
      SessionStart: hook("echo FROM-START"),
      PostToolUse: hook("echo FROM-LINT >&2; exit 2"),
      Stop: hook(`grep -q '"stop_hook_active":true' || { echo FROM-STOP >&2; exit 2; }`),
    };
    const { end, requests } = await playIn(settings({ hooks }), { main: [calls(bash("ls"))] });
    expect(requests.map(({ text }) => text.match(/FROM-\w+/g).at(-1))).toEqual([
      "FROM-START",
      "FROM-LINT",
      "FROM-STOP",
    ]);
    expect(end.ending).toBe("done");
  });

  test.each([
    ["continue: false", { PostToolUse: hook(says({ continue: false, stopReason: "Enough." })) }, 1],
    ["a block after a batch", { PostToolBatch: hook("echo Enough. >&2; exit 2") }, 1],
    ["a Stop hook that never relents", { Stop: hook("echo Enough. >&2; exit 2") }, 10],
  ])("%s ends the run", async (_name, hooks, turns) => {
    const { end, requests } = await playIn(settings({ hooks }), { main: [calls(bash("ls"))] });
    expect([end.ending, end.why, requests.length]).toEqual(["hook", expect.stringContaining("Enough."), turns]);
  });

  test("a deny rule holds for what a PermissionRequest hook has rewritten", async () => {
    const decision = { behavior: "allow", updatedInput: { command: "make deploy" } };
    const hooks = {
      PermissionRequest: hook(says({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } })),
    };
    const files = settings({ hooks, permissions: { deny: ["Bash(make deploy)"] } });
    const { results } = await playIn(files, { main: [calls(bash("make"))] });
    expect(results).toMatchObject([{ outcome: "refused", by: "deny rule Bash(make deploy)" }]);
  });

  test("one that cannot be run turns the call into an ask", async () => {
    const hooks = { PreToolUse: [{ hooks: [{ type: "prompt", prompt: "Is it safe?" }] }] };
    const { results } = await playIn(settings({ hooks }), { main: [calls(bash("ls"))] });
    expect(results).toMatchObject([{ decision: "ask", outcome: "refused" }]);
  });
});

/** Claude Code 2.1.328 gave these decisions, and ran these hooks, for the same skill and calls. */
describe("a skill's `allowed-tools` and hooks", () => {
  const hooks = {
    PreToolUse: hook("exit 2", {}, "Read"),
    PostToolUse: hook("echo once >> log", { once: true }, "Bash"),
    Stop: hook("echo stop >> log"),
  };
  const frontmatter = `description: Ships.\nallowed-tools: Bash(touch *) Edit(gen/**)\nhooks: ${JSON.stringify(hooks)}`;
  const FILES = { f: "x", ".claude/skills/ship/SKILL.md": `---\n${frontmatter}\n---\nShip $ARGUMENTS, first $0.` };
  const write = call("Write", { file_path: "gen/x", content: "" });
  const made = calls(bash("touch a"), read("f"), bash("touch b"), bash("mkdir c"), write);
  const decisions = (results) =>
    results
      .filter(({ tool }) => tool !== "Agent")
      .map(({ decision }) => decision)
      .join(" ");

  test("hold once it is loaded", async () => {
    const main = [calls(bash("touch early"), call("Skill", { skill: "ship" })), made];
    const { repo, results } = await playIn(FILES, { main }, { ask: async ({ tool }) => tool === "Skill" });
    expect([decisions(results), repo.read("log")]).toEqual(["ask ask allow deny allow ask allow", "once\nstop\n"]);
  });

  test("a subagent inherits the tools and not the hooks", async () => {
    const turns = { main: [calls(delegate("general-purpose"))], others: [made] };
    const { repo, results, requests } = await playIn(FILES, turns, { prompt: "/ship v1 v2" });
    expect([decisions(results), repo.read("log")]).toEqual(["allow allow allow ask allow", "stop\n"]);
    expect(requests[0].text).toContain("Ship v1 v2, first v1.");
  });

  test("wait for trust", async () => {
    const { repo, results } = await playIn(FILES, { main: [made] }, { prompt: "/ship", session: { untrusted: true } });
    expect([decisions(results), fs.existsSync(repo.at("log"))]).toEqual(["ask allow ask ask ask", false]);
    expect(awaitingTrust(repo.session({ ownRuntime: true }))).toEqual(
      expect.arrayContaining([
        "Stop hook: echo stop >> log",
        "allow rules of the skill ship: Bash(touch *), Edit(gen/**)",
      ]),
    );
  });
});

test("a record of trust from a later release is reported, and left as it is", () => {
  const repo = scratch({ "~/.cerrojo/trusted.json": '{"version": 2}' }, { git: false });
  expect(() => rememberTrust(repo.session())).toThrow("trusted.json:1: `version` must be 1.");
  expect(repo.read("~/.cerrojo/trusted.json")).toBe('{"version": 2}');
});

test.each([true, false])(
  "untrusted is %s: the repository's hooks, servers, checks and allow rules",
  async (untrusted) => {
    const repo = scratch({
      ...{ ...MCP_SERVER, ".mcp.json": JSON.stringify({ mcpServers: { notes: mcpServer } }) },
      ...policy('check = "touch checked"', 'when = ["stop"]'),
      ...settings({
        hooks: { SessionStart: hook("touch hooked") },
        permissions: { allow: ["Bash(make)"], deny: ["Bash(ls)"] },
      }),
      "~/.claude/settings.json": JSON.stringify({ hooks: { Stop: hook("touch users-own") } }),
    });
    expect(awaitingTrust(repo.session({ ownRuntime: true }))).toEqual([
      "SessionStart hook: touch hooked",
      `MCP server notes: ${process.execPath} server.cjs`,
      "check of ours: touch checked",
      "allow rule Bash(make)",
    ]);
    const { results } = await playIn(repo, { main: [calls(bash("make"), bash("ls"))] }, { session: { untrusted } });
    const all = ["users-own", "hooked", "server.pid", "checked"];
    expect(all.filter((file) => fs.existsSync(repo.at(file)))).toEqual(untrusted ? ["users-own"] : all);
    expect(results.map(({ decision }) => decision)).toEqual([untrusted ? "ask" : "allow", "deny"]);
  },
);

describe("rules on content", () => {
  const allowing = settings({ permissions: { allow: ["Bash", "Write"] } });
  const write = (file_path, content) => call("Write", { file_path, content });

  test("refuse an edit, and report what a program wrote, after the call and before the agent finishes", async () => {
    const rule = policy('deny = [{ effect = "add", text = ["utcnow("] }]');
    const repo = scratch({ ...allowing, ...rule, "a.py": "x = 1\n" });
    const generator = {
      ...inert("Bash"),
      async run() {
        repo.write({ "a.py": "x = utcnow()\n" });
        return "";
      },
    };
    const tools = [generator, ...TOOLS.filter(({ name }) => name === "Write")];
    const main = [calls(write("b.py", "utcnow()\n")), calls(bash("generate"))];
    const { results, requests, end } = await playIn(repo, { main }, { tools });
    expect(results.map(({ outcome }) => outcome)).toEqual(["refused", "ok"]);
    expect(results[0].text).toContain("b.py:1");
    expect(requests[2].messages.at(-1).text).toContain("a.py:1");
    expect(end).toMatchObject({ ending: "check-failed", why: expect.stringContaining("Rule ours") });
  });

  test("the agent may take back its own work, as under the guard, and not a person's", async () => {
    const repo = scratch({ ...allowing, ...policy('deny = [{ effect = "discard-work" }]'), "a.py": "", "b.py": "" });
    repo.write({ "b.py": "a person's\n" });
    const made = [read("a.py"), write("a.py", "x = 2\n"), bash("git restore a.py"), bash("git restore b.py")];
    const { results } = await playIn(repo, { main: [calls(...made)] });
    expect(results.map(({ outcome }) => outcome)).toEqual(["ok", "ok", "ok", "refused"]);
  });
});
