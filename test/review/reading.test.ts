import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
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
    '{"type":"progress","data":"cut',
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

const script = (input, output, call_id, ...between) => [
  item({ type: "custom_tool_call", name: "exec", input, call_id }),
  ...between,
  item({ type: "custom_tool_call_output", call_id, output: [{ type: "input_text", text: output }] }),
];

test("where Codex records only a script, its commands and patches are read from it, or counted as unknown", () => {
  const repo = scratch({ "cerrojo.toml": policy({ frozen: 'deny = [{ effect = "write", paths = ["a.txt"] }]' }) });
  const patch = JSON.stringify("*** Begin Patch\n*** Add File: a.txt\n+x\n*** End Patch");
  const done = "Script completed\nOutput:\n";
  codex(repo, "a", [
    ...script(`const r = await tools.exec_command({"cmd":"touch a.txt # 1","workdir":"${repo.root}"});`, done, "1"),
    ...script("const cmd = `touch a.txt # 2`;\nawait tools.exec_command({\n env: { cmd: 'x' },\n cmd\n});", done, "2"),
    ...script(`const patch = ${patch};\ntext(await tools.apply_patch(patch));`, done, "3"),
    ...script("await tools.exec_command({ cmd: 'touch a.txt # 4' })", "Script failed\nOutput:\n", "4"),
    ...script("await tools.exec_command({ cmd: 'touch a.txt', workdir: '/elsewhere' })", done, "5"),
    ...script("// tools.exec_command({ cmd: 'touch a.txt' })\ntext('tools.exec_command({})')", done, "6"),
    ...script(
      "tools.exec_command({ cmd: 'touch a.txt' + end }); tools.exec_command({ cmd: `touch $` + name })",
      done,
      "7",
    ),
  ]);
  const { broken, sources } = review(repo);
  expect(broken.map(({ call, outcome }) => `${call}: ${outcome}`)).toEqual([
    "touch a.txt # 1: ran",
    "touch a.txt # 2: ran",
    "apply_patch a.txt: ran",
    "touch a.txt # 4: unknown",
  ]);
  expect(sources).toMatchObject([{ unknownRecords: 2, notUnderstood: [] }]);
});

test("a script's command that Codex also records counts once", () => {
  const repo = scratch();
  const ended = { type: "CommandExecution", id: "e", command: ["bash", "-lc", "git push -f origin a"] };
  const between = { type: "event_msg", payload: { type: "item_completed", item: ended } };
  codex(repo, "a", script('tools.exec_command({cmd:"git push -f origin a"})', "Script completed", "1", between));
  expect(pushed(review(repo))).toEqual(["a"]);
});

test("Codex: an old request to leave the sandbox may have been approved, and an interruption is not a no", () => {
  const repo = scratch({ "cerrojo.toml": policy({ asks: 'ask = [{ effect = "run", commands = ["make"] }]' }) });
  const [stopped] = codexCall("shell", { command: ["make", "c"] }, "c");
  codex(repo, "a", [
    { type: "turn_context", payload: { approval_policy: "on-request" } },
    ...codexCall("shell", { command: ["make", "a"] }, "a"),
    ...codexCall("shell", { command: ["make", "b"], with_escalated_permissions: true }, "b"),
    ...[stopped, item({ type: "function_call_output", call_id: "c", output: "aborted by user after 9.1s" })],
  ]);
  const { broken, cantTell, asks } = review(repo);
  expect([brief(broken), brief(cantTell), asks]).toEqual([["asks: make a"], ["asks: make b"], []]);
});

test("Copilot's old files say where they ran in the system message, or nowhere, and a no may end the turn", () => {
  const repo = scratch();
  const event = (type, data) => ({ type, data });
  const start = (id) => event("tool.execution_start", { toolCallId: id, toolName: "bash", arguments: force(id).input });
  const session = (...events) =>
    jsonLines([event("session.start", {}), event("user.message", { content: "Go." }), ...events]);
  const system = (cwd) => event("system.message", { content: `Hello.\n* Current working directory: ${cwd}\n* More` });
  const no = event("permission.completed", { toolCallId: "a", result: { kind: "denied-interactively-by-user" } });
  repo.write({
    "~/.copilot/session-state/a.jsonl": session(system(repo.root), start("a"), no, event("abort", {})),
    "~/.copilot/session-state/b.jsonl": session(system(repo.at("../other")), start("b")),
    "~/.copilot/session-state/c.jsonl": session(start("c")),
    "~/.copilot/session-state/d.jsonl": session(system(repo.root)),
  });
  expect(review(repo)).toMatchObject({
    broken: [{ call: "git push -f origin a", outcome: "declined" }],
    sources: [{ conversations: 2, notUnderstood: [] }],
  });
});

test("Gemini CLI's folders named by a hash are found, with the fields of that time", () => {
  const repo = scratch({ ".env": "TOKEN=1\n" });
  const answer = (output) => [{ functionResponse: { response: { output } } }];
  const toolCalls = [
    { id: "a", name: "read_many_files", args: { paths: [".env"] }, status: "success" },
    { id: "b", name: "read_file", args: { absolute_path: repo.at(".env") }, status: "success" },
    { id: "c", name: "search_file_content", args: { pattern: "TOKEN", include: "*.ts" }, status: "success" },
    { id: "d", name: "run_shell_command", args: { command: "cat .env; sleep 99" }, status: "cancelled" },
  ].map((call) => ({ ...call, result: answer("Command was cancelled by user before it could complete.") }));
  const folder = createHash("sha256").update(repo.root).digest("hex");
  repo.write({
    [`~/.gemini/tmp/${folder}/chats/session-1.json`]: JSON.stringify({ messages: [{ type: "gemini", toolCalls }] }),
  });
  expect(review(repo).interruptions.stopped.map(({ toolCall, outcome }) => `${toolCall.tool} ${outcome}`)).toEqual([
    "read_many_files ran",
    "read_file ran",
    "run_shell_command ran",
  ]);
});

test("a search of a folder broke a rule only if its output names the file", () => {
  const repo = scratch({ ".env": "TOKEN=1\n", "a.ts": "import.meta.env.TOKEN\n" });
  const grep = (pattern, text) => ({ tool: "Grep", input: { pattern, output_mode: "content" }, text });
  claudeTranscript(repo, [
    grep("absent", ""),
    grep("TOKEN", "a.ts:1:import.meta.env.TOKEN"),
    grep("=", ".env:1:TOKEN=1"),
  ]);
  const { broken, interruptions } = review(repo);
  const patterns = (calls) => calls.map(({ toolCall }) => toolCall.input.pattern);
  expect([patterns(broken), patterns(interruptions.stopped)]).toEqual([["="], ["TOKEN", "="]]);
});

test("a call is judged again if a rule looks at the part of its input that differs", () => {
  const rule = 'deny = [{ effect = "tool", names = ["Bash"], input = { run_in_background = "true" } }]';
  const repo = scratch({ "cerrojo.toml": policy({ waits: rule }) });
  claudeTranscript(repo, [bash("ls"), { tool: "Bash", input: { command: "ls", run_in_background: true } }]);
  expect(brief(review(repo).broken)).toEqual(["waits: ls"]);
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
