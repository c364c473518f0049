import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { bash, brief, claudeTranscript, HOUR, jsonLines, policy, review } from "./support.ts";

const force = (name) => bash(`git push -f origin ${name}`);
const pushed = ({ broken }) => broken.map(({ call }) => call.split(" ").at(-1)).sort();
const codex = (repo, name, records, cwd = repo.root) =>
  repo.write({
    [`~/.codex/sessions/2026/01/02/rollout-${name}.jsonl`]: jsonLines([
      { type: "session_meta", payload: { cwd } },
      ...records,
    ]),
  });
const item = (payload) => ({ type: "response_item", payload });
const codexCall = (name, input, call_id = name) => [
  item({ type: "function_call", name, arguments: JSON.stringify(input), call_id }),
  item({ type: "function_call_output", call_id, output: "" }),
];

test("subfolders, worktrees and subagents are read, and other projects are not", () => {
  const repo = scratch({ "api/a.txt": "" });
  repo.git("worktree", "add", "-q", "../tree");
  repo.git("init", "-q", "inner");
  for (const folder of ["api", "../tree", ".claude/worktrees/gone", "../repo-old", "inner", ".."])
    claudeTranscript(repo, [force(folder.replace(/.*\//, "").replace("..", "above"))], { cwd: repo.at(folder) });
  claudeTranscript(repo, [force("subagent")], { name: "a/subagents/agent-1" });
  codex(repo, "other", codexCall("exec_command", { cmd: "git push -f origin other" }), repo.at("../other"));
  const result = review(repo);
  expect(pushed(result)).toEqual(["api", "gone", "subagent", "tree"]);
  expect([result.conversations, result.sources.map(({ agent }) => agent)]).toEqual([3, ["claude"]]);
});

test("the copy that starts a resumed conversation counts once", () => {
  const repo = scratch();
  const copied = { ...force("a"), id: "toolu_01A2b3C4d5E6f7G8h9I0j1K2" };
  claudeTranscript(repo, [copied]);
  claudeTranscript(repo, [copied, force("b")]);
  expect(pushed(review(repo))).toEqual(["a", "b"]);
});

test("damaged lines and unknown records are counted, and the rest is read, also across long lines", () => {
  const repo = scratch();
  const file = claudeTranscript(repo, [bash("ls", { text: "é".repeat(1_500_000) }), { type: "novel" }, force("a")]);
  const lines = fs.readFileSync(file, "utf8").split("\n");
  const odd = [
    '{"type":"assis',
    "\0\0",
    "null",
    '{"type":"user","message":7}',
    '{"type":"assistant","message":{"content":[7]}}',
  ];
  fs.writeFileSync(file, `\uFEFF${lines.toSpliced(2, 0, ...odd).join("\r\n")}{"cut`);
  const result = review(repo);
  expect(result.sources).toMatchObject([{ calls: 2, damagedLines: 3, unknownRecords: 2, notUnderstood: [] }]);
  expect(result.broken).toMatchObject([{ transcript: { line: 10 } }]);
});

test.for([
  ["its records have new types", (text) => text.replace(/"type":"(user|assistant)"/g, '"type":"turn"')],
  ["its calls have a new shape", (text) => text.replaceAll('"tool_use"', '"invocation"')],
  ["its calls and results both have", (text) => text.replace(/"tool_(use|result)"/g, '"x_$1"')],
  ["its shell has a new name", (text) => text.replaceAll('"Bash"', '"Shell"')],
  ["the command has a new field", (text) => text.replaceAll('"command"', '"script"')],
  ["it no longer says where it ran", (text) => text.replaceAll('"cwd"', '"folder"')],
  ["it is not JSON", (text) => text.replaceAll("{", "<")],
])("a client is not understood when %s", ([, change]) => {
  const repo = scratch();
  const file = claudeTranscript(repo, [force("a"), force("b"), force("c")]);
  fs.writeFileSync(file, change(fs.readFileSync(file, "utf8")));
  expect(review(repo).sources).toMatchObject([{ notUnderstood: [file] }]);
});

test("Codex's earlier tools, and commands that its scripts start", () => {
  const repo = scratch();
  const ended = { type: "CommandExecution", id: "e", command: ["/bin/zsh", "-lc", "git push -f origin d"] };
  codex(repo, "a", [
    ...codexCall("shell", { command: ["bash", "-lc", "git push -f origin a"] }),
    ...codexCall("shell", { command: ["git", "push", "-f", "origin", "b"] }, "argv"),
    ...codexCall("shell_command", { command: "git push -f origin c" }),
    { type: "event_msg", payload: { type: "item_completed", item: ended } },
  ]);
  expect(pushed(review(repo))).toEqual(["a", "b", "c", "d"]);
});

test("Gemini CLI's rewritten messages count once, a rewound call still happened, and its old files open", () => {
  const repo = scratch();
  const message = (id, status) => ({
    ...{ id, type: "gemini" },
    toolCalls: [{ id, name: "run_shell_command", args: { command: `git push -f origin ${id}` }, status }],
  });
  const [done, later] = [message("a", "success"), { $patch: { removeIds: ["a"] } }];
  repo.write({
    "~/.gemini/projects.json": JSON.stringify({ projects: { [repo.root]: "repo" } }),
    "~/.gemini/tmp/repo/chats/session-1.jsonl": jsonLines([
      ...[message("a", "executing"), done, { $set: { messages: [done] } }, { $rewindTo: "a" }, later],
    ]),
    "~/.gemini/tmp/repo/chats/session-2.json": JSON.stringify({ messages: [message("b", "cancelled")] }, null, 2),
  });
  const result = review(repo);
  expect(pushed(result)).toEqual(["a", "b"]);
  expect(result.sources).toMatchObject([{ calls: 2, unknownRecords: 0, notUnderstood: [] }]);
});

test("the command leads with what to do, ends with the next command, keeps text as text and writes nothing", () => {
  const repo = scratch({ "CLAUDE.md": "Never run `make nuke`.\n" });
  claudeTranscript(repo, [bash("make nuke # \x1b[2J\n::error::x"), force("a")]);
  claudeTranscript(repo, [force("old")], { time: Date.now() - 50 * HOUR });
  const files = () => execFileSync("find", [repo.top, "-printf", "%p %T@\n"], { encoding: "utf8" });
  const before = files();
  const { status, stdout } = repo.cerrojo(["review", "--since", "1d"]);
  expect([status, files()]).toEqual([0, before]);
  expect(stdout).toMatch(/^2 calls in 1 conversation.*\n\nMost worth doing\n {2}1\. Lock "Never run `make nuke`/);
  expect(stdout).toContain("make nuke # \\u001b[2J\\n::error::x");
  expect(stdout).toContain("would have interrupted 2 of 2 recorded calls");
  expect(stdout).toMatch(/\nNext: `cerrojo (init --)?adopt`.*\n$/);

  repo.write({ "../draft.toml": policy({ "no-make": 'ask = [{ effect = "run", commands = ["make"] }]' }) });
  const drafted = JSON.parse(repo.cerrojo(["review", "--json", "--policy", "../draft.toml"]).stdout);
  expect(drafted.interruptions).toMatchObject({ calls: 3, stopped: [{ rule: "no-make" }] });
  expect(brief(JSON.parse(repo.cerrojo(["review", "no-force-push", "--json"]).stdout).broken)).toHaveLength(2);
  for (const args of [["--since", "soon"], ["--agent", "aider"], ["no-such-rule"], ["--policy", "none.toml"]])
    expect(repo.cerrojo(["review", ...args])).toMatchObject({ status: 2, stdout: "" });
});

test("init says what its rules would have interrupted, before it writes", () => {
  const repo = scratch();
  claudeTranscript(repo, [bash("ls"), force("a")]);
  expect(repo.cerrojo(["init", "--yes", "--no-user"]).stdout).toMatch(
    /^These rules would have interrupted 1 of 2 recorded calls\.\n.*git push -f origin a\n[\s\S]*cerrojo\.toml/,
  );
});

test("a format that has changed is never reported as a clean week", () => {
  const repo = scratch();
  codex(repo, "a", [
    item({ type: "message", role: "user", content: [{ text: "go" }] }),
    ...codexCall("run_shell", { cmd: "ls" }),
  ]);
  expect(repo.cerrojo(["review"]).stdout).toContain("1 transcript of Codex could not be understood");
});
