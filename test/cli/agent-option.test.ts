import { expect, test } from "vitest";
import { Workspace } from "../../src/apps/lsp/workspace.ts";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { parseToml } from "../../src/syntax/formats/toml.ts";
import { withWords } from "../../src/syntax/formats/toml-edit.ts";
import { policyOf, RULES, snapshot } from "../install/support.ts";
import { scratch } from "../support/scratch.ts";

test.each([
  ['version = 1\nagents = ["a"]\n', ["a", "b"], 'version = 1\nagents = ["a", "b"]\n'],
  ['agents = ["a", "b", "c"] # Ours.\n', ["b"], 'agents = ["b"] # Ours.\n'],
  ["agents = []\n", ["a"], 'agents = ["a"]\n'],
  ["agents = [\n  'a', # Not \"b\" [yet].\n]\n", ["a", "b"], 'agents = [\n  \'a\', "b", # Not "b" [yet].\n]\n'],
  [
    "# agents = []\r\nversion = 1\r\n[check]\r\n",
    ["a"],
    '# agents = []\r\nversion = 1\r\nagents = ["a"]\r\n[check]\r\n',
  ],
  ["version = 1", ["a"], 'version = 1\nagents = ["a"]\n'],
  ['\uFEFFagents = ["a"]', ["b"], '\uFEFFagents = ["b"]'],
])("the list of %j becomes %j, and the rest stays", (text, words, expected) => {
  expect(withWords(text, "agents", words)).toBe(expected);
  expect(parseToml(expected).value.agents).toEqual(words);
});

test("sync adds an agent, its calls are logged apart, and uninstall takes it out again", () => {
  const repo = scratch({ "cerrojo.toml": policyOf(RULES) });
  repo.cerrojo(["sync"]);
  const before = snapshot(repo.root);
  expect(repo.cerrojo(["sync", "--check", "--agent", "codex"]).status).toBe(1);
  expect(repo.cerrojo(["sync", "--agent", "Codex"]).status).toBe(0);
  expect(repo.read(".codex/hooks.json")).toContain("--agent codex");
  expect(repo.cerrojo(["sync", "--check"]).status).toBe(0);
  expect(repo.cerrojo(["uninstall", "--agent", "codex"]).status).toBe(0);
  expect(snapshot(repo.root)).toEqual(before);
  expect(repo.cerrojo(["uninstall", "--agent", "claude"]).stderr).toContain("with no agent");

  const call = { hook_event_name: "PreToolUse", cwd: repo.root, tool_name: "Bash" };
  const input = JSON.stringify({ ...call, tool_input: { command: "git push -f origin x" } });
  repo.cerrojo(["guard", "--agent", "codex"], { input });
  const logged = (agent) => JSON.parse(repo.cerrojo(["log", "--json", "--agent", agent]).stdout).entries.length;
  expect([logged("codex"), logged("claude")]).toEqual([1, 0]);
});

test.each(["copilot", "cursor"])("a new rule for %s arrives with a matching file", (agent) => {
  const repo = scratch({ "src/api/a.ts": "" });
  expect(repo.cerrojo(["new", "rule", "api", "--paths", "src/api/**", "--agent", agent]).status).toBe(0);
  const args = ["context", "--agent", agent, "--touch", "src/api/a.ts", "--managed-dir", repo.managedDir, "--json"];
  expect(JSON.parse(repo.cerrojo(args).stdout).onDemand).toHaveLength(1);
  expect(repo.cerrojo(["new", "rule", "api", "--agent", "codex"]).stderr).toContain("Codex has no rule files");
});

test("the language server keeps to one agent", () => {
  const repo = scratch({ "CLAUDE.md": "Hello.\n", "AGENTS.md": "Use pnpm.\n" });
  const codesFor = (name) => {
    const workspace = new Workspace(agentNamed(name));
    workspace.addFolder(repo.root);
    return workspace.results().flatMap(({ findings }) => findings.map(({ code }) => code));
  };
  expect(codesFor("claude")).toContain("agents-md-ignored");
  expect(codesFor("codex")).not.toContain("agents-md-ignored");
});

test("a file that is named like another agent does not hide a finding", () => {
  const repo = scratch({ "CLAUDE.md": "@src/Cursor.md\n", "src/a.ts": "" });
  const codes = (...flags) =>
    JSON.parse(repo.cerrojo(["check", "--json", ...flags]).stdout).findings.map(({ code }) => code);
  expect(codes()).not.toEqual([]);
  expect(codes("--agent", "claude")).toEqual(codes());
});
