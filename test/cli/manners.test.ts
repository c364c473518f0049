import { execFileSync, spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { commandTable } from "../../src/apps/cli/command-table.ts";
import { CLI, scratch } from "../support/scratch.ts";

const SHADOWED = { "CLAUDE.md": "Hello.\n", "AGENTS.md": "Use pnpm.\n" };
const ESCAPE = "\x1b[";

test.each(commandTable.map(({ name }) => name))("%s has help with an example", (name) => {
  const { stdout, status } = spawnSync(process.execPath, [CLI, name, "--help"], { encoding: "utf8" });
  expect([status, stdout]).toEqual([0, expect.stringMatching(new RegExp(`Example:\\n.*cerrojo ${name}`))]);
});

test.each([[["chek"]], [["help", "chek"]]])("a mistyped command gets a suggestion: %j", (args) => {
  expect(scratch().cerrojo(args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Did you mean check?"),
  });
});

test("alone, it says where the repository stands", () => {
  const repo = scratch(SHADOWED);
  expect(repo.cerrojo([]).stdout).toMatch(/1 error[\s\S]*Next: `cerrojo check`[\s\S]*Then: `cerrojo init`/);
  repo.cerrojo(["init", "--yes"]);
  expect(repo.cerrojo([]).stdout).toMatch(/locks match it[\s\S]*`cerrojo test`/);
  repo.write({ "cerrojo.toml": `${repo.read("cerrojo.toml")}\n[[rule]]\nid = "x"\nsay = "Be brief."\n` });
  expect(repo.cerrojo([]).stdout).toMatch(/have drifted[\s\S]*`cerrojo sync`/);
});

function inBash(repo, script) {
  repo.write({ "~/bin/cerrojo": { link: CLI } });
  const env = { ...repo.env, PATH: `${repo.home}/bin:${repo.env.PATH}`, TERM: "xterm", SHELL: "/bin/sh" };
  return execFileSync("bash", ["-c", script], { cwd: repo.root, env, encoding: "utf8" });
}

test("bash completes commands, options and their values", () => {
  const complete = (words) =>
    `COMP_WORDS=(cerrojo ${words}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _cerrojo; echo "\${COMPREPLY[@]}"`;
  const script = [
    'eval "$(cerrojo completion bash)"',
    ...["che", "check --form", "check --format sa", "note se"].map(complete),
  ];
  expect(inBash(scratch(), script.join("\n"))).toBe("check\n--format\nsarif\nsearch\n");
});

test("a closed pipe is no error", () => {
  const repo = scratch({ "CLAUDE.md": "A line of instructions.\n".repeat(20_000) });
  const script = `cerrojo context --text --managed-dir ${repo.managedDir} 2>errors | head -c 1 >/dev/null; echo \${PIPESTATUS[0]}; cat errors`;
  expect(inBash(repo, script)).toBe("0\n");
});

test.runIf(process.platform === "linux")("a terminal gets colour unless NO_COLOR is set, and lines that fit", () => {
  const repo = scratch(SHADOWED);
  const onTerminal = (command) => inBash(repo, `script -qc 'stty cols 44; ${command}' /dev/null; true`);
  expect(onTerminal("cerrojo check")).toContain(ESCAPE);
  const plain = onTerminal("NO_COLOR=1 cerrojo check");
  expect(plain).not.toContain(ESCAPE);
  expect(Math.max(...plain.split("\r\n").map((line) => line.length))).toBeLessThanOrEqual(44);
});

test("a name in an error message gives CI no command", () => {
  const { stderr } = scratch({}, { git: false }).cerrojo(["split", "a\n::error::b ##[group]"]);
  expect(stderr).toContain("There is no file");
  expect(stderr).not.toMatch(/^::|##\[/m);
});

test("with only an AGENTS.md, it says what an agent would start with", () => {
  expect(scratch({ "AGENTS.md": "Use pnpm.\n" }).cerrojo([]).stdout).toContain("would start with 1 file");
});

test("a missing argument is answered with an example", () => {
  expect(scratch().cerrojo(["allow"]).stderr).toContain("Example: cerrojo allow");
  expect(scratch().cerrojo(["allow", "--once"]).stderr).toContain("Example: cerrojo allow --once");
});

test("diff alone compares with HEAD, but a gate in CI has to name its base", () => {
  const repo = scratch({ ".claude/settings.json": '{ "permissions": { "deny": ["Bash(git push *)"] } }' });
  repo.write({ ".claude/settings.json": "{}" });
  expect(repo.cerrojo(["diff"]).stdout).toContain("The agent may do more");
  expect(repo.cerrojo(["diff", "--fail-on-weaker"]).status).toBe(2);
});

test.each([[["context"]], [["explain", "ls"]]])("%j names the agent in use, where it answers for another", (args) => {
  const repo = scratch({ "GEMINI.md": "Use pnpm.\n" });
  const answer = (...more) => repo.cerrojo([...args, "--managed-dir", repo.managedDir, ...more]).stdout;
  expect(answer()).toContain("--agent gemini");
  expect(answer("--agent", "claude")).not.toContain("--agent gemini");
});
