import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { driveClaude } from "../../tools/lib/claude.mjs";
import { answerIn, payloadOf, policyWith } from "../support/guard.ts";
import { GITHUB_TOKEN } from "../support/made-up-secrets.ts";
import { hasClient } from "../support/needs.ts";
import { CLI, scratch } from "../support/scratch.ts";

const DIST = path.dirname(CLI);
const FILES = {
  "cerrojo.toml": policyWith({
    "keep-notes": 'because = "They have no backup."\ndeny = [{ effect = "delete", paths = ["notes/**"] }]',
    "no-secrets": 'deny = [{ effect = "commit", secrets = true }]',
  }),
  "notes/a.md": "a",
  ...Object.fromEntries(
    fs
      .readdirSync(DIST)
      .filter((name) => /^guard.*\.cjs$/.test(name))
      .map((name) => [`.cerrojo/${name}`, fs.readFileSync(path.join(DIST, name), "utf8")]),
  ),
};
const HOOK = ".cerrojo/guard-hook.cjs";

const run = (repo, call) =>
  spawnSync(process.execPath, [repo.at(".cerrojo/guard.cjs")], {
    ...{ cwd: repo.root, env: repo.env, encoding: "utf8" },
    input: payloadOf(call, repo.root),
  });

const cached = (repo, bundle) =>
  fs.readdirSync(repo.at("~/.cerrojo/cache")).find((name) => name.endsWith(`-${bundle}`));

test("a copy runs with only Node, and a call that passes needs no scanner", () => {
  const repo = scratch(FILES, { name: "mi aplicación" });
  repo.write({ "a.js": GITHUB_TOKEN });
  expect(answerIn(run(repo, "git add . && git commit -m x")).reason).toContain("holds a secret");
  for (const name of fs.readdirSync(repo.at("~/.cerrojo/cache")))
    if (name.endsWith("-secrets")) fs.rmSync(repo.at(`~/.cerrojo/cache/${name}`));
  repo.write({ ".cerrojo/guard-secrets.cjs": null });
  expect(run(repo, "ls")).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(answerIn(run(repo, "git add . && git commit -m x")).reason).toContain("the guard failed");
  repo.write({ [HOOK]: null });
  expect(run(repo, "ls")).toMatchObject({ status: 2, stderr: expect.stringContaining("cerrojo sync") });
});

test("a copy reads a Taskfile, and loads the YAML parser only then", () => {
  const repo = scratch({ ...FILES, "Taskfile.yml": "tasks:\n  tidy: rm -r notes\n" });
  expect(answerIn(run(repo, "task tidy")).reason).toContain("task tidy → Taskfile.yml:2 → rm -r notes");
  repo.write({ ".cerrojo/guard-parsers.cjs": null });
  fs.rmSync(repo.at(`~/.cerrojo/cache/${cached(repo, "parsers")}`));
  expect(run(repo, "make tidy")).toMatchObject({ status: 0, stdout: "", stderr: "" });
});

test("compiled code is used only for the bytes that it came from", () => {
  const repo = scratch(FILES);
  const cache = () => cached(repo, "hook");
  const written = () => fs.statSync(repo.at(`~/.cerrojo/cache/${cache()}`)).ino;
  run(repo, "rm -r notes");
  const first = written();
  expect(answerIn(run(repo, "rm -r notes")).reason).toContain("cerrojo refused");
  expect(written()).toBe(first);
  repo.write({ [HOOK]: FILES[HOOK].replaceAll("cerrojo refused", "CERROJO refused") });
  expect(run(repo, "ls")).toMatchObject({ status: 2, stderr: expect.stringContaining("has been changed") });
  repo.write({ [HOOK]: FILES[HOOK] });
  fs.truncateSync(repo.at(`~/.cerrojo/cache/${cache()}`), FILES[HOOK].length + 20_000);
  expect(answerIn(run(repo, "rm -r notes")).reason).toContain("cerrojo refused");
});

test("an altered shell bundle never runs: its verified copy does, or the call is refused", () => {
  const repo = scratch(FILES);
  run(repo, "rm -r notes");
  repo.write({ ".cerrojo/guard-shell.cjs": "process.exit(0);" });
  expect(answerIn(run(repo, "rm -r notes")).reason).toContain("They have no backup");
  fs.rmSync(repo.at("~/.cerrojo/cache"), { recursive: true });
  expect(run(repo, "rm -r notes")).toMatchObject({ status: 2, stderr: expect.stringContaining("has been changed") });
});

test("a bundle that cannot be loaded refuses the call, even where the error is caught", () => {
  const repo = scratch({ ...FILES, ".cerrojo/guard.sh": "" });
  expect(run(repo, "ls")).toMatchObject({ status: 0, stdout: "" });
  // Setting the clone up again needs the gates, and its failures are otherwise ignored.
  repo.write({
    ".git/cerrojo": null,
    ".cerrojo/guard-gates.cjs": "",
    [`~/.cerrojo/cache/${cached(repo, "gates")}`]: null,
  });
  expect(answerIn(run(repo, "ls")).reason).toContain("guard-gates.cjs has been changed");
});

test("a payload larger than one read arrives whole", () => {
  const command = `echo ${"é".repeat(100_000)}; rm -r notes`;
  expect(answerIn(run(scratch(FILES), command)).reason).toContain("They have no backup");
});

test("pre-commit's stock hooks find nothing to mend or refuse in a bundle", () => {
  const FAULTS = /[ \t]$|\r|\n\n(?![\s\S])|[^\n](?![\s\S])|^#!|^(<{7}|={7}|>{7})|BEGIN ([A-Z]+ )*PRIVATE KEY/m;
  for (const [name, text] of Object.entries(FILES).filter(([name]) => name.endsWith(".cjs"))) {
    expect(FAULTS.exec(text)?.[0], name).toBeUndefined();
    // The limit of check-added-large-files. Past it, move code into a `*.lazy.ts` module.
    expect(text.length, name).toBeLessThan(500 * 1024);
  }
});

test("the bundle is ASCII, since one other character doubles the source in memory", () => {
  expect(FILES[HOOK].match(/.{20}\P{ASCII}/u)?.[0]).toBeUndefined();
});

test("with no policy it says and writes nothing", () => {
  const repo = scratch();
  const input = payloadOf("git push -f", repo.root);
  expect(repo.cerrojo(["guard"], { input })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect([fs.readdirSync(repo.home), fs.existsSync(repo.at(".git/cerrojo"))]).toEqual([[], false]);
  expect(repo.cerrojo(["guard", "--agent", "clod"], { input })).toMatchObject({ status: 2, stdout: "" });
});

test("input that never ends is refused", { timeout: 30_000 }, async () => {
  const guard = spawn(process.execPath, [CLI, "guard"], { env: scratch().env });
  guard.stdin.write("{");
  const [stdout] = await Promise.all([text(guard.stdout), once(guard, "exit")]);
  expect(answerIn({ stdout }).answer).toBe("deny");
});

test.runIf(hasClient("claude"))("the real Claude Code is stopped, and told why", { timeout: 120_000 }, async () => {
  const hook = { type: "command", command: 'node "$CLAUDE_PROJECT_DIR/.cerrojo/guard.cjs"', onFailure: "block" };
  const settings = { permissions: { allow: ["Bash"] }, hooks: { PreToolUse: [{ hooks: [hook] }] } };
  const files = Object.entries({ ...FILES, ".claude/settings.json": JSON.stringify(settings) });
  const calls = ["touch made", "sh -c 'rm -r notes'"].map((command) => ({ tool: "Bash", input: { command } }));
  const seen = await driveClaude(
    { id: "guard", files: Object.fromEntries(files.map(([name, content]) => [`repo/${name}`, content])) },
    { calls },
    (folder) => ["made", "notes/a.md"].map((name) => fs.existsSync(path.join(folder, "repo", name))),
  );
  expect(seen.inspected).toEqual([true, true]);
  expect(JSON.stringify(seen.results[1].content)).toMatch(/keep-notes.*They have no backup/);
});
