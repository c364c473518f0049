import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { withEdits } from "../../src/analysis/install/edits.ts";
import { newHook, newRule, newSubagent } from "../../src/analysis/install/scaffold.ts";
import { claude } from "../../src/knowledge/agents/claude/index.ts";
import { subagentNamed } from "../../src/knowledge/agents/claude/subagents.ts";
import { scratch } from "../support/scratch.ts";

const targetOf = (repo) => ({ host: repo.host(), root: repo.root });

test("each kind of file passes check, and the hook refuses what it is told to and what it cannot read", () => {
  const repo = scratch({ "src/api/a.ts": "", ".claude/settings.json": '{\r\n\t"model": "opus"\r\n}\r\n' });
  const kinds = [
    ["rule", "Diseño API", "--paths", "./src/api/**"],
    ["subagent", "reviewer"],
    ["skill", "ship"],
    ["hook", "sql"],
  ];
  for (const args of kinds) expect(repo.cerrojo(["new", ...args]).status).toBe(0);
  expect(JSON.parse(repo.cerrojo(["check", "--json"]).stdout).findings).toEqual([]);
  expect(repo.read(".claude/rules/diseno-api.md")).toContain('"/src/api/**"');
  expect(subagentNamed(repo.session(), "reviewer").tools).toEqual(["Read", "Grep", "Glob"]);
  expect(JSON.parse(repo.read(".claude/settings.json"))).toMatchObject({
    model: "opus",
    hooks: { PreToolUse: [{ hooks: [{ onFailure: "block" }] }] },
  });

  const hook = ".claude/hooks/sql.mjs";
  repo.write({ [hook]: repo.read(hook).replace("// { pattern", "{ pattern") });
  const statusFor = (input) => spawnSync(process.execPath, [repo.at(hook)], { input }).status;
  const call = (command) => JSON.stringify({ tool_input: { command } });
  expect([call("ls"), call("psql -c 'DROP TABLE a'"), "not JSON"].map(statusFor)).toEqual([0, 2, 2]);
}, 30_000);

test("a description stays text", () => {
  const repo = scratch({}, { git: false });
  const said = 'Use when: "a" --- b\ntools: Bash';
  const host = withEdits(repo.host(), newSubagent(targetOf(repo), "true", said, true));
  expect(subagentNamed({ host, cwd: repo.root }, "true")).toMatchObject({
    description: said,
    tools: ["Read", "Grep", "Glob"],
  });
});

test("refuses to replace a file, or to edit settings that are broken", () => {
  const repo = scratch({ ".claude/rules/api.md": "Mine.", ".claude/settings.json": '{\n"a": }' }, { git: false });
  expect(() => newRule(targetOf(repo), claude, "API", [])).toThrow(".claude/rules/api.md already exists.");
  expect(() => newRule(targetOf(repo), claude, "../", [])).toThrow("no letters");
  expect(() => newHook(targetOf(repo), "sql", "Bash")).toThrow("settings.json:2");
});

test.each([
  ['{ "hooks": [{ "command": "mine" }] }', "`hooks` is not an object"],
  ['{ "hooks": { "PreToolUse": { "command": "mine" } } }', "`hooks.PreToolUse` is not a list"],
])("a new hook replaces nothing in %s", (settings, message) => {
  const repo = scratch({ ".claude/settings.json": settings }, { git: false });
  expect(() => newHook(targetOf(repo), "guard", "Bash")).toThrow(message);
});

test("an exception among a rule's paths keeps its meaning", () => {
  const repo = scratch({ "src/a.ts": "", "src/gen/b.ts": "" }, { git: false });
  const [{ text }] = newRule(targetOf(repo), claude, "source", ["src/**/*.ts", "!src/gen/*.ts"]);
  repo.write({ ".claude/rules/source.md": text });
  const loaded = (file) => claude.context(repo.session(), { touch: [repo.at(file)] }).onDemand.length;
  expect([loaded("src/a.ts"), loaded("src/gen/b.ts")]).toEqual([1, 0]);
});

test("new warns of a file that git ignores, also behind a link", () => {
  const repo = scratch([
    { "tooling/settings.json": "{}", ".claude": { link: "tooling" } },
    { ".gitignore": "dist/\ntooling/\n" },
  ]);
  const { stdout } = repo.cerrojo(["new", "hook", "sql"]);
  expect(stdout).toContain("Git ignores tooling/hooks/sql.mjs, because of `tooling/` (.gitignore:2)");
  expect(stdout).toMatch(/settings without the script.*`git add -f tooling\/hooks\/sql.mjs`/);
  expect(repo.cerrojo(["new", "skill", "ship"]).stdout).toContain("Other clones will go without");
  repo.write({ ".gitignore": "" });
  expect(repo.cerrojo(["new", "hook", "other"]).stdout).not.toContain("Git ignores");
}, 30_000);

test.each([
  [{}, ".claude/rules/style.md"],
  [{ ".cursorrules": "A" }, ".cursor/rules/style.mdc"],
  [{ ".cursorrules": "A", "CLAUDE.md": "A" }, ".claude/rules/style.md"],
  [{ "CLAUDE.md": "A", "cerrojo.toml": 'version = 1\nagents = ["codex", "copilot"]' }, ".github/instructions/style"],
  [{ ".codex/config.toml": "" }, "no rule files for Codex"],
])("without --agent, a rule is for the agent in use: %j", (files, said) => {
  const { stdout, stderr } = scratch(files).cerrojo(["new", "rule", "style"]);
  expect(stdout + stderr).toContain(said);
});
