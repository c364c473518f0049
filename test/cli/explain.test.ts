import fs from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const settings = {
  permissions: { deny: ["Bash(git push *)", "Read(.env)"] },
  hooks: { PreToolUse: [{ matcher: "Write", hooks: [{ type: "command", command: "touch ran; exit 2" }] }] },
};
const repo = scratch({ ".claude/settings.json": JSON.stringify(settings, null, 2) });
const explain = (...args) => repo.cerrojo(["explain", "--managed-dir", repo.managedDir, ...args]);

test("tells a person which line decides", () => {
  const { stdout, status } = explain("--", "git", "push", "-f");
  expect(stdout).toContain("Decided by: deny rule Bash(git push *) (.claude/settings.json:4)");
  expect(status).toBe(0);
});

test("runs hooks only when told to", () => {
  expect(JSON.parse(explain("--write", "a", "--json").stdout)).toMatchObject({ decision: "ask", certain: false });
  expect(fs.existsSync(repo.at("ran"))).toBe(false);
  const { stdout } = explain("--write", "a", "--json", "--run-hooks");
  expect(JSON.parse(stdout)).toMatchObject({ decision: "deny", certain: true, rung: "hook" });
});

test("prints neither a secret nor a control character", () => {
  const token = `ghp_${"aB3dE6gH9".repeat(4)}`;
  const { stdout } = explain(`make ${"x".repeat(70)} ${token} '\u001b[2J'`);
  expect(stdout).toContain("No rule allows");
  expect(stdout).not.toContain(token.slice(0, 16));
  expect(stdout).not.toContain("\u001b");
});

test.each([
  [[], "Give one call"],
  [["ls", "--read", "a"], "Give one call"],
  [["--tool", "Read", "--input", "{'a':1}"], "--input is not JSON"],
  [["ls", "--mode", "dontAks"], "Did you mean dontAsk?"],
  [["ls", "--setting-sources", "user,projct"], "Did you mean project?"],
])("refuses %j", (args, message) => {
  expect(explain(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("a quoted ~ is HOME", () => {
  const repo = scratch(
    { ".claude/settings.json": '{ "permissions": { "deny": ["Read(~/.ssh/**)"] } }' },
    { git: false },
  );
  const { stdout } = repo.cerrojo(["explain", "--read=~/.ssh/id_rsa", "--managed-dir", repo.managedDir, "--json"]);
  expect(JSON.parse(stdout).decision).toBe("deny");
});

test.each([
  ['agents = ["cursor"]', "`cerrojo sync --agent claude` registers"],
  ['agents = ["claude"]', "`cerrojo sync` registers"],
  ["", "`cerrojo sync --agent claude` registers"],
])("names the sync that would register the guard, with a policy of %j", (agents, advice) => {
  const rule = '[[rule]]\nid = "a"\nsay = "Never push."\ndeny = [{ effect = "push" }]';
  const other = scratch({ ".cursorrules": "A", "cerrojo.toml": `version = 1\n${agents}\n${rule}` });
  expect(other.cerrojo(["explain", "--managed-dir", other.managedDir, "git push -f"]).stdout).toContain(advice);
});
