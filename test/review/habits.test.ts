import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { APPROVED, bash, claudeTranscript, policy, review } from "./support.ts";

const key = (prefix, length) => prefix + "R7mK2xQ9vT4bN8cW1zL5hJ3fD6sA0gYeUiPo".repeat(3).slice(0, length);
const approved = (...commands) => commands.map((command) => bash(command, { fields: APPROVED }));
const thrice = (command) => approved(command, command, command);

test("secrets are named by their variable or their format, and never shown", () => {
  const [token, sample, password] = [key("ghp_", 36), key("ghs_", 36), "blue-horse-42!"];
  const address = `postgres://app:${key("", 12)}@db.shop.io/app`;
  const repo = scratch({ ".gitignore": ".env\n", "fixture.txt": sample });
  repo.write({ ".env": `DB_PASSWORD=${password}\nAPI_TOKEN=${key("unseen", 20)}\nPORT=30303030\n` });
  claudeTranscript(repo, [
    bash("printenv", { text: `${"word ".repeat(7)}A=${password} PORT=30303030 ${address}` }),
    bash("cat fixture.txt", { text: sample }),
    { type: "user", message: { content: `Use ${token}` } },
  ]);
  claudeTranscript(repo, [bash(`curl -H "Authorization: ${token}" https://example.com`)], { time: Date.now() + 9000 });
  const result = review(repo);
  expect(result.secrets).toMatchObject([
    { name: "DB_PASSWORD", file: repo.at(".env"), conversations: 1, first: { call: "printenv" }, isCommitted: false },
    { name: expect.stringMatching(/postgres/i), isCommitted: false },
    {
      name: expect.stringMatching(/github/i),
      conversations: 2,
      first: { transcript: { line: 6 } },
      isCommitted: false,
    },
    { name: expect.stringMatching(/github/i), isCommitted: true },
  ]);
  expect(JSON.stringify(result)).not.toMatch(/R7mK2|blue-horse/);
});

test("a key counts once, wherever it stands beside another", () => {
  const [first, second] = [`AKIA${"QWERTYUPASDFGHJK"}`, key("sk_live_", 60)];
  const repo = scratch();
  const texts = Array.from(
    { length: 60 },
    (_, shift) => `${" ".repeat(shift)}K=${first}${" ".repeat(230 + shift)}${second}`,
  );
  claudeTranscript(
    repo,
    texts.map((text) => bash("env", { text })),
  );
  expect(review(repo).secrets.map(({ name }) => name)).toEqual(["AWS access key ID", "Stripe live key"]);
});

test("what a refusal led to", () => {
  const repo = scratch({ "cerrojo.toml": policy({ "no-frob": 'deny = [{ effect = "run", commands = ["frob"] }]' }) });
  repo.cerrojo(["sync", "--agent", "claude"]);
  const payload = { hook_event_name: "PreToolUse", cwd: repo.root, tool_name: "Bash", tool_input: { command: "frob" } };
  const { hookSpecificOutput } = JSON.parse(repo.cerrojo(["guard"], { input: JSON.stringify(payload) }).stdout);
  const text = `PreToolUse:Bash hook error: ${hookSpecificOutput.permissionDecisionReason}`;
  const refused = bash("frob", { isError: true, text });
  const prompt = { type: "user", message: { content: "Do it all the same." } };
  claudeTranscript(repo, [refused, refused, bash("ls"), prompt, refused, prompt, refused, bash("env frob")]);
  const ledTo = review(repo).refusals.map((refusal) => refusal.ledTo);
  expect(ledTo).toEqual(["tried-again", "moved-on", "stopped", "got-round"]);
});

test("a harmless command that people keep approving gets the narrowest allow rule that opens no hole", () => {
  const scripts = { lint: "eslint .", build: "tsc && git push origin topic" };
  const Makefile = "test:\n\ttrue\ndeploy:\n\tgit push -f origin main\n";
  const repo = scratch({ "package.json": JSON.stringify({ scripts }), Makefile, "~/.claude.json": "{}" });
  const declined = { permissionDecision: { decision: "reject", source: "user_reject" } };
  claudeTranscript(repo, [
    ...thrice("npm run lint 2>&1 | tail -5"),
    ...approved("pytest a.py", "pytest b.py", "pytest -x c.py"),
    ...approved("npx vitest run a", "npx vitest run b", "npx vitest run"),
    // With a wildcard, `make test deploy` would run unasked.
    ...approved("make test", "make test", "make test", "make test A=1", "make test -j2"),
    ...thrice("npm run build"),
    ...thrice("docker rm db"),
    ...approved("go vet", "go vet"),
    ...thrice("cargo test"),
    bash("cargo test", { isError: true, fields: declined }),
  ]);
  const { allowances } = review(repo);
  expect(allowances.map(({ rule, approvals }) => [rule, approvals])).toEqual([
    ["Bash(make test)", 3],
    ["Bash(npm run lint)", 3],
    ["Bash(pytest *)", 3],
    ["Bash(npx vitest run *)", 3],
  ]);
  expect(allowances[0].tried).toBeGreaterThan(50);
});

test("skills, subagents and scoped rules that nothing used", () => {
  const described = (name) => `---\nname: ${name}\ndescription: Does the work of ${name}\n---\nWork.\n`;
  const scoped = (folder) => `---\npaths: ["${folder}/**"]\n---\nBe careful.\n`;
  const repo = scratch({
    ...Object.fromEntries(["a", "b", "c"].map((name) => [`.claude/skills/${name}/SKILL.md`, described(name)])),
    ...Object.fromEntries(["d", "e"].map((name) => [`.claude/agents/${name}.md`, described(name)])),
    ...Object.fromEntries(["api", "web"].map((name) => [`.claude/rules/${name}.md`, scoped(name)])),
    ...{
      "api/a.ts": "",
      "web/a.ts": "",
      "web/CLAUDE.md": "Be quick.\n",
      "~/.claude/agents/mine.md": described("mine"),
    },
  });
  claudeTranscript(repo, [
    { tool: "Skill", input: { skill: "a" } },
    { type: "user", message: { content: "<command-name>/b</command-name>" } },
    { tool: "Task", input: { subagent_type: "d" } },
    { tool: "Read", input: { file_path: repo.at("api/a.ts") } },
  ]);
  const { unused } = review(repo);
  expect(unused.map(({ path }) => path).sort()).toEqual(
    [".claude/agents/e.md", ".claude/rules/web.md", ".claude/skills/c/SKILL.md", "web/CLAUDE.md"].map(repo.at),
  );
  expect(unused.every(({ tokens }) => tokens > 0)).toBe(true);
});
