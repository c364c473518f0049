import { once } from "node:events";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { givenSubagents } from "../../src/apps/run/given-subagents.ts";
import { scratch } from "../support/scratch.ts";
import {
  bash,
  call,
  calls,
  delegate,
  hook,
  MCP_SERVER,
  mcpServer,
  playIn,
  read,
  settings,
  subagent,
} from "./support.ts";

const write = (file_path, content = "new") => call("Write", { file_path, content });
const outcomes = (results) => results.filter(({ agent }) => agent !== "main").map(({ outcome }) => outcome);
const helping = (fields, helper, files = {}, options = {}) =>
  playIn(
    { "a.txt": "old", ...subagent("helper", fields), ...files },
    { main: [calls(delegate("helper"))], helper },
    options,
  );

/** A promise that the test settles. */
function latch() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

test("a subagent starts fresh, and its parent sees only its summary", async () => {
  const turns = [{ say: "THINKING-ALOUD", ...calls(read("big.txt")) }, { say: "THE-SUMMARY" }];
  const files = { "CLAUDE.md": "Use pnpm.", "big.txt": "IN-BETWEEN\n".repeat(1000) };
  const { of, end } = await helping("", turns, files, { prompt: "THE-PROMPT" });
  expect(of("main")[0].system).toContain("- helper: Does helper.");
  expect(of("helper")[0].system).toMatch(/^You are helper\..*Use pnpm\./s);
  expect(of("helper")[0].messages).toEqual([{ role: "user", text: "the task" }]);
  expect(of("helper")[1].text).toContain("IN-BETWEEN");
  expect(JSON.stringify(of("main"))).not.toMatch(/IN-BETWEEN|THINKING-ALOUD|big\.txt/);
  expect(of("main")[1].messages.at(-1)).toMatchObject({ role: "tool", text: "THE-SUMMARY" });
  expect(end.usage).toMatchObject([
    { agent: "main", keptOutTokens: 0 },
    { agent: "helper#1", turns: 2 },
  ]);
  expect(end.usage[1].keptOutTokens).toBeGreaterThan(3000);
});

describe("fields", () => {
  const BYPASSING = { session: { mode: "bypassPermissions" } };

  test.each([
    ["tools: Read, Grep", ["Read", "Grep"]],
    ["disallowedTools: Write, Bash, Agent", ["Read", "Edit", "Glob", "Grep", "Skill"]],
  ])("%s holds even when the model calls another", async (fields, offered) => {
    const made = calls(write("b.txt"), bash("ls"), call("Task", { prompt: "Write it for me" }), read("a.txt"));
    const { repo, of, results } = await helping(fields, [made], {}, BYPASSING);
    expect(of("helper")[0].tools).toEqual(offered);
    expect(outcomes(results)).toEqual(["refused", "refused", "refused", "ok"]);
    expect(repo.git("status", "--porcelain")).toBe("");
  });

  test("model, unless the call names another", async () => {
    const main = [
      calls(delegate("helper"), delegate("helper", { model: "opus" }), delegate("Explore"), delegate("Plan")),
    ];
    const { end } = await playIn(subagent("helper", "model: sonnet"), { main });
    expect(end.usage.map(({ model }) => model)).toEqual(["inherit", "sonnet", "opus", "haiku", "inherit"]);
  });

  test("maxTurns", async () => {
    const { of, end } = await helping("maxTurns: 2", Array(5).fill({ say: "HALFWAY", ...calls(read("a.txt")) }));
    expect([of("helper").length, end.ending]).toEqual([2, "done"]);
    expect(of("main")[1].messages.at(-1).text).toBe(
      "The subagent helper stopped before it had finished. It reached its limit of 2 turns.",
    );
  });

  test("skills", async () => {
    const { of } = await helping("skills: [ship]", [], {
      ".claude/skills/ship/SKILL.md": "---\ndescription: Ships.\n---\nSKILL-BODY",
    });
    expect(of("helper")[0].system).toContain("SKILL-BODY");
    expect(of("main")[1].text).not.toContain("SKILL-BODY");
  });

  test.each([
    ["acceptEdits", "allow"],
    ["dontAsk", "deny"],
    ["bypassPermissions", "ask"],
  ])("permissionMode: %s", async (mode, decision) => {
    const { results } = await helping(`permissionMode: ${mode}`, [calls(write("b.txt"))]);
    expect(results[0]).toMatchObject({ agent: "helper#1", decision });
  });

  test("hooks, inside the subagent only", async () => {
    const hooks = { PreToolUse: hook("exit 2", {}, "Read"), Stop: hook("cat >> stops") };
    const turns = { main: [calls(delegate("helper")), calls(read("a.txt"))], helper: [calls(read("a.txt"))] };
    const { repo, results } = await playIn(
      { "a.txt": "", ...subagent("helper", `hooks: ${JSON.stringify(hooks)}`) },
      turns,
    );
    expect(results.map(({ agent, tool, outcome }) => `${agent} ${tool} ${outcome}`)).toEqual([
      "helper#1 Read refused",
      "main Agent ok",
      "main Read ok",
    ]);
    expect(JSON.parse(repo.read("stops"))).toMatchObject({ hook_event_name: "SubagentStop", agent_type: "helper" });
  });

  test("mcpServers, for as long as it works", async () => {
    const files = { ...MCP_SERVER, ...settings({ permissions: { allow: ["mcp__notes"] } }) };
    const fields = `mcpServers: ${JSON.stringify([{ notes: mcpServer }])}`;
    const { repo, of, results } = await helping(fields, [calls(call("mcp__notes__echo", { text: "hi" }))], files);
    expect(results[0].text).toBe("echo hi");
    expect(of("main")[1].tools).not.toContain("mcp__notes__echo");
    expect(() => process.kill(Number(repo.read("server.pid")), 0)).toThrow("ESRCH");
  });

  test.each([
    ["project", ".claude/agent-memory"],
    ["local", ".claude/agent-memory-local"],
    ["user", "~/.claude/agent-memory"],
  ])("memory: %s is written unasked, and read at the next start", async (scope, folder) => {
    const repo = scratch(subagent("helper", `memory: ${scope}\ntools: Grep`));
    const [own, anothers] = ["helper", "other"].map((name) => repo.at(`${folder}/${name}/MEMORY.md`));
    const turns = {
      main: [calls(delegate("helper")), calls(delegate("helper"))],
      helper: [calls(write(own, "LEARNED"), write(anothers))],
    };
    const { of, results } = await playIn(repo, turns);
    expect(outcomes(results).slice(0, 2)).toEqual(["ok", "refused"]);
    expect(of("helper")[0].system).toContain(own);
    expect(of("helper").map(({ system }) => system.includes("LEARNED"))).toEqual([false, false, true, true]);
  });

  test("background lets the parent go on, and the run waits for the summary", async () => {
    const { open, opened } = latch();
    const main = [calls(delegate("helper")), () => open() ?? { say: "Waiting" }];
    const helper = [() => opened.then(() => ({ say: "THE-SUMMARY" }))];
    const { of, end } = await playIn(subagent("helper", "background: true"), { main, helper });
    expect(of("main").map(({ text }) => text.includes("THE-SUMMARY"))).toEqual([false, false, true]);
    expect(end.ending).toBe("done");
  });
});

describe("isolation: worktree", () => {
  const FIELDS = "isolation: worktree\npermissionMode: acceptEdits";
  const worktrees = (repo) =>
    Array.from(repo.git("worktree", "list", "--porcelain").matchAll(/^worktree (.+)/gm), ([, path]) => path).slice(1);

  test("one with no change is removed, with its branch", async () => {
    const { repo, results } = await helping(FIELDS, [calls(read("a.txt"))]);
    expect([results[0].text, worktrees(repo), repo.git("branch")]).toEqual(["1\told", [], "* main\n"]);
  });

  test("changes stay out of the checkout, and the parent is told where they are", async () => {
    const { repo, of } = await helping(FIELDS, [calls(write("b.txt"))]);
    const [kept] = worktrees(repo);
    expect([repo.read(`${kept}/b.txt`), repo.git("status", "--porcelain")]).toEqual(["new", ""]);
    expect(of("main")[1].messages.at(-1).text).toContain(
      `is kept in the worktree ${kept}, on the branch cerrojo/helper-`,
    );
  });

  const commit = (repo, folder) => repo.git("-C", folder, "commit", "-q", "--allow-empty", "-m", "Work");
  test.each([
    ["an ignored file", (repo, folder) => repo.write({ [`${folder}/out.log`]: "work" })],
    ["a commit", commit],
    [
      "a commit that HEAD has left",
      (repo, folder) => commit(repo, folder) + repo.git("-C", folder, "reset", "--hard", "main"),
    ],
    [
      "an edit, then a failure",
      (repo, folder) => {
        repo.write({ [`${folder}/.gitignore`]: "" });
        throw new Error("The model is gone.");
      },
    ],
  ])("one with %s is never deleted", async (_name, change) => {
    const repo = scratch({ ".gitignore": "*.log", ...subagent("helper", FIELDS) });
    await playIn(repo, { main: [calls(delegate("helper"))], helper: [() => void change(repo, worktrees(repo)[0])] });
    expect(worktrees(repo).map(fs.existsSync)).toEqual([true]);
  });

  test("its memory is the checkout's", async () => {
    const repo = scratch(subagent("helper", `${FIELDS}\nmemory: project`));
    const file = repo.at(".claude/agent-memory/helper/MEMORY.md");
    const main = [calls(delegate("helper")), calls(delegate("helper"))];
    const { of, results } = await playIn(repo, { main, helper: [calls(write(file, "LEARNED"), read(file))] });
    expect([outcomes(results).slice(0, 2), worktrees(repo)]).toEqual([["ok", "ok"], []]);
    expect(of("helper")[0].system).toContain(file);
    expect(of("helper")[2].system).toContain("LEARNED");
  });

  test("the checkout's path rules hold outside it, and only there", async () => {
    const permissions = { deny: ["Edit(/.claude/**)", "Read(/secret.txt)"], ask: ["Edit(/c.txt)"] };
    const repo = scratch({ "secret.txt": "Needle", ...subagent("helper", FIELDS), ...settings({ permissions }) });
    const helper = [
      calls(write("b.txt"), write(repo.at("c.txt")), call("Grep", { pattern: "Needle", path: repo.root })),
    ];
    const turns = { main: [calls(delegate("helper"))], helper };
    const { results } = await playIn(repo, turns, { session: { mode: "bypassPermissions" } });
    expect(results.slice(0, 3)).toMatchObject([{ outcome: "ok" }, { decision: "ask" }, { text: "Nothing matches." }]);
  });

  test("where it is kept reaches the transcript, although the run ends first", async () => {
    const [{ open, opened }, kept] = [latch(), []];
    const helper = [
      calls(write("b.txt")),
      (signal) => open() ?? once(signal, "abort").then(() => calls(read("b.txt"))),
    ];
    const main = [
      calls(delegate("helper", { run_in_background: true })),
      () => opened.then(() => Promise.reject(new Error("Gone"))),
    ];
    const transcript = { id: "run-1", history: [], append: (agent, { text }) => agent === "main" && kept.push(text) };
    await playIn(subagent("helper", FIELDS), { main, helper }, { transcript });
    expect(kept.at(-1)).toContain("is kept in the worktree");
  });

  test("the checkout's uncommitted locks hold in it", async () => {
    const repo = scratch(subagent("helper", FIELDS));
    repo.write({ ".claude/settings.local.json": JSON.stringify({ permissions: { deny: ["Edit(b.txt)"] } }) });
    const { results } = await playIn(repo, {
      main: [calls(delegate("helper"))],
      helper: [calls(write("b.txt"), write(repo.at("c.txt")))],
    });
    expect(results.slice(0, 2).map(({ decision }) => decision)).toEqual(["deny", "ask"]);
  });
});

describe("where they come from", () => {
  const defined = (place) => `---\nname: helper\ndescription: Helps.\n---\nFrom ${place}.`;
  const PLACES = ["managed", "flag", "project", "user"];

  test.each(PLACES)("%s beats those after it", async (winner) => {
    const has = (place) => PLACES.indexOf(place) >= PLACES.indexOf(winner);
    const paths = { managed: "../managed/", project: "", user: "~/" };
    const files = Object.entries(paths).flatMap(([place, base]) =>
      has(place) ? [[`${base}.claude/agents/h.md`, defined(place)]] : [],
    );
    const given = has("flag")
      ? givenSubagents('{"helper": {"description": "Helps --- a lot.", "prompt": "From flag."}}')
      : [];
    const { of } = await playIn(
      Object.fromEntries(files),
      { main: [calls(delegate("helper"))] },
      { session: { givenSubagents: given } },
    );
    expect(of("helper")[0].system).toMatch(new RegExp(`^From ${winner}`));
  });

  test("a plugin's has the plugin's name before its own", async () => {
    const files = {
      "~/.claude/skills/kit/.claude-plugin/plugin.json": '{"name": "kit"}',
      "~/.claude/skills/kit/agents/helper.md": defined("a plugin"),
    };
    const { of } = await playIn(files, { main: [calls(delegate("kit:helper"))] });
    expect(of("main")[0].system).toContain("kit:helper");
    expect(of("kit:helper")[0].system).toMatch(/^From a plugin/);
  });

  test("--agents says what is wrong with it", () => {
    expect(() => givenSubagents('{"a": {"prompt": "x"}}')).toThrow("--agents:1: `a.description` is missing.");
  });

  test.each([
    ["Explore", ["refused", "refused", "ok"]],
    ["Plan", ["refused", "refused", "ok"]],
    ["general-purpose", ["ok", "ok", "ok"]],
  ])("the built-in %s", async (name, expected) => {
    const turns = { main: [calls(delegate(name))], others: [calls(write("b.txt"), bash("touch c"), bash("git log"))] };
    const { of, results } = await playIn({}, turns, { session: { mode: "bypassPermissions" } });
    expect(of("main")[0].system).toContain(`- ${name}: `);
    expect(outcomes(results)).toEqual(expected);
  });
});

describe("how they are chosen", () => {
  test.each(["@helper, look", "ask @agent-Helper."])("by %s", async (prompt) => {
    const { requests } = await playIn(subagent("helper"), {}, { prompt });
    expect(requests[0].messages.at(-1).text).toContain("The user asks for the subagent helper.");
  });

  test("for the whole run", async () => {
    const files = { "CLAUDE.md": "Use pnpm.", ...subagent("helper", "tools: Read\nmodel: haiku") };
    const { requests, results, end } = await playIn(
      files,
      { main: [calls(bash("ls"))] },
      { session: { subagent: "helper" } },
    );
    expect(requests[0]).toMatchObject({ system: expect.stringMatching(/^You are helper.*Use pnpm/s), tools: ["Read"] });
    expect([results[0].outcome, end.usage[0].model]).toEqual(["refused", "haiku"]);
  });

  test("a wrong name is an error that the model or the user can mend", async () => {
    const { results } = await playIn(subagent("helper"), { main: [calls(delegate("helpr"))] });
    expect(results[0].text).toContain("There is no subagent helpr.");
    await expect(playIn(subagent("helper"), {}, { session: { subagent: "helpr" } })).rejects.toThrow(
      "Did you mean helper?",
    );
  });
});

describe("limits", () => {
  test("they run side by side, and those over the limit wait", async () => {
    const { open, opened } = latch();
    let arrived = 0;
    const helper = [() => (++arrived === 3 ? open() : opened)];
    const main = [calls(...Array(5).fill(delegate("helper")))];
    const { events, results } = await playIn(subagent("helper"), { main, helper }, { limits: { maxSubagents: 3 } });
    let atWork = 0;
    const counts = events.map(({ type }) => (atWork += { "subagent-start": 1, "subagent-end": -1 }[type] ?? 0));
    expect(Math.max(...counts)).toBe(3);
    expect(results.map(({ outcome }) => outcome)).toEqual(Array(5).fill("ok"));
  });

  test.each([
    [{ maxDepth: 2 }, 3, "Subagents go only 2 deep."],
    [{ maxSubagents: 1 }, 2, "which is the limit"],
  ])("%j stops a subagent that starts itself", async (limits, agents, text) => {
    const { end, results } = await helping("", [calls(delegate("helper"))], {}, { limits });
    expect([end.ending, end.usage.length, results[0].text]).toEqual(["done", agents, expect.stringContaining(text)]);
  });
});
