// The guard in an ordinary repository: formatters, branches, worktrees and clones. Each test runs the real hook command.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { stamped } from "../../src/knowledge/policy/guard-integrity.ts";
import { answerIn, payloadOf } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";
import { policyOf, RULES, shell } from "./support.ts";

const SETTINGS = ".claude/settings.json";
const FORBIDDEN = "git push origin +topic";
const hookIn = (text) => JSON.parse(text).hooks.PreToolUse.at(-1).hooks[0].command;

/** `answer` runs the hook as it was registered at the start, as a running agent does. */
function locked(files = {}, args = []) {
  const repo = scratch({ "app/a.txt": "a\n", ...files });
  repo.git("branch", "old");
  repo.write({ "cerrojo.toml": policyOf(RULES) });
  expect(repo.cerrojo(["init", "--yes", ...args]).status).toBe(0);
  const registered = hookIn(repo.read(SETTINGS));
  function answer(command, { root = repo.root, hook = registered } = {}) {
    const run = shell({ ...repo, root }, hook, { CLAUDE_PROJECT_DIR: root }, payloadOf(command, root));
    return run.status === 0 ? answerIn(run).answer : `exit ${run.status}`;
  }
  const commitOf = (name, root = repo.root) =>
    shell({ ...repo, root }, `echo x >>${name} && git add --sparse -f ${name} && git commit -qm x -- ${name}`).status;
  const fromSubfolder = (command) =>
    answer(command, { root: repo.at("app"), hook: hookIn(repo.read(`~/${SETTINGS}`)) });
  const rewrite = (file, change) => fs.writeFileSync(repo.at(file), change(repo.read(file)));
  return { ...repo, answer, commitOf, fromSubfolder, rewrite };
}

const codesOf = (repo, options) =>
  JSON.parse(repo.cerrojo(["check", "--json"], options).stdout).findings.map(({ code }) => code);

describe("the agent stays guarded and can get back, and people can commit", () => {
  test.each([
    ["stash -u", "git stash -uq", "git stash pop"],
    ["an old branch", "git add -A && git commit -qm locks && git switch -q old", "git switch main"],
    [
      "a sparse checkout",
      "git add -A && git commit -qm locks && git sparse-checkout set app",
      "git sparse-checkout disable",
    ],
  ])("%s", (_name, away, back) => {
    const repo = locked();
    shell(repo, away);
    expect(fs.existsSync(repo.at(".cerrojo"))).toBe(false);
    expect([repo.answer(FORBIDDEN), repo.fromSubfolder(FORBIDDEN), repo.answer(back)]).toEqual([
      "deny",
      "deny",
      "pass",
    ]);
    expect([repo.commitOf("app/a.txt"), repo.commitOf(".env")]).toEqual([0, 1]);
  });

  test("a conflict in the policy, and a commit at which it is broken", () => {
    const repo = locked();
    repo.commit();
    repo.git("switch", "-qc", "other");
    repo.commit({ "cerrojo.toml": "version = one\n" });
    expect(["git switch main", "git bisect reset", "touch a"].map((call) => repo.answer(call))).toEqual([
      "pass",
      "pass",
      "deny",
    ]);
    repo.git("switch", "-q", "main");
    repo.commit({ "cerrojo.toml": `${policyOf(RULES)}# more\n` });
    expect(shell(repo, "git merge other").output).toContain("CONFLICT");
    expect(["git merge --abort", "touch a", FORBIDDEN].map((call) => repo.answer(call))).toEqual([
      "pass",
      "pass",
      "deny",
    ]);
  });

  test("a clone that was sparse from the start", () => {
    const repo = locked();
    repo.commit();
    repo.git("clone", "-q", "--sparse", ".", "../clone");
    const root = repo.at("../clone");
    expect([repo.answer("ls", { root }), repo.answer(FORBIDDEN, { root })]).toEqual(["pass", "deny"]);
  });
});

test("a commit that removes the locks on purpose ends the last good policy", () => {
  const repo = locked();
  repo.commit();
  repo.commit({ ".cerrojo": null, "cerrojo.toml": null });
  expect([repo.fromSubfolder(FORBIDDEN), repo.commitOf(".env")]).toEqual(["pass", 0]);
});

test("a guard converted to CRLF is whole", () => {
  const repo = locked();
  repo.write({ ".git/cerrojo": null });
  for (const name of fs.readdirSync(repo.at(".cerrojo")))
    repo.rewrite(`.cerrojo/${name}`, (text) => text.replaceAll("\n", "\r\n"));
  expect([repo.answer("ls"), repo.answer(FORBIDDEN)]).toEqual(["pass", "deny"]);
  expect(codesOf(repo)).not.toContain("guard-altered");
});

test.each([
  ["guard.cjs", (text) => `process.exit(0);\n${text}`],
  ["guard-hook.cjs", (text) => text.replaceAll('"push"', '"hush"')],
])("an altered %s gives way to the spare, refuses without one, and is reported", (name, change) => {
  const repo = locked({}, ["--no-user"]);
  expect(repo.answer("ls")).toBe("pass");
  repo.rewrite(`.cerrojo/${name}`, change);
  expect([repo.answer("ls"), repo.answer(FORBIDDEN)]).toEqual(["pass", "deny"]);
  expect(codesOf(repo)).toContain("guard-altered");
  repo.write({ ".git/cerrojo": null });
  expect(repo.answer("ls")).toBe("exit 2");
});

test("explain does not vouch for an altered launcher", () => {
  const repo = locked({}, ["--no-user"]);
  repo.rewrite(".cerrojo/guard.sh", (text) => `exit 0\n${text}`);
  const { stdout } = repo.cerrojo(["explain", FORBIDDEN]);
  expect([stdout.includes("guard.sh has been changed"), /^deny/m.test(stdout)]).toEqual([true, false]);
  expect(codesOf(repo)).toContain("guard-altered");
});

test("a fresh clone is told what is open, and its first call adds git's hooks", () => {
  const repo = locked({ ".husky/pre-commit": "true\n" }, ["--no-user"]);
  expect(fs.readdirSync(repo.home)).toEqual([]);
  repo.commit();
  repo.git("clone", "-q", ".", "../clone");
  const root = repo.at("../clone");
  expect(repo.cerrojo([], { cwd: root }).stdout).toMatch(
    /`cerrojo sync` switches on.*`cerrojo sync --user --agent claude`/s,
  );
  expect(codesOf(repo, { cwd: root })).toContain("git-hooks-idle");
  expect(codesOf(repo, { cwd: root, env: { CI: "true" } })).not.toContain("git-hooks-idle");
  repo.answer("ls", { root });
  expect([repo.commitOf(".env", root), codesOf(repo, { cwd: root }).includes("git-hooks-idle")]).toEqual([1, false]);
});

test("uninstall frees its own worktree, and no other", () => {
  const repo = locked();
  repo.commit();
  repo.git("worktree", "add", "-q", "../other");
  const other = repo.at("../other");
  expect(repo.cerrojo(["uninstall"]).status).toBe(0);
  expect([repo.commitOf(".env", other), repo.commitOf(".env"), repo.fromSubfolder(FORBIDDEN)]).toEqual([1, 0, "pass"]);
  expect(repo.cerrojo(["explain", FORBIDDEN]).stdout).toContain("`cerrojo uninstall` took this policy's locks out");
  repo.cerrojo(["sync"]);
  expect(repo.fromSubfolder(FORBIDDEN)).toBe("deny");
});

test("the user's hook, on a machine without its guard, refuses only where there is a policy", () => {
  const repo = locked();
  repo.write({ "~/.cerrojo": null });
  const elsewhere = { root: repo.managedDir, hook: hookIn(repo.read(`~/${SETTINGS}`)) };
  expect([repo.fromSubfolder("ls"), repo.answer("ls", elsewhere)]).toEqual(["exit 2", "pass"]);
});

test("sync upgrades the copy in HOME, and leaves a later one alone", () => {
  const repo = locked();
  const [file, current] = ["~/.cerrojo/guard.cjs", repo.read(".cerrojo/guard.cjs")];
  for (const [version, isUpgraded] of [
    ["0.0.1", true],
    ["99.0.0", false],
  ]) {
    repo.write({ [file]: current.replace(/cerrojo [\d.]+/, `cerrojo ${version}`) });
    expect([repo.cerrojo(["sync"]).status, repo.read(file) === current]).toEqual([0, isUpgraded]);
  }
});

test("a policy in HOME gets the user's locks, which uninstall in a project below it leaves alone", () => {
  const repo = scratch({ "~/cerrojo.toml": policyOf(RULES), "~/code/app/a.txt": "" });
  const cwd = repo.at("~/code/app");
  expect(repo.cerrojo(["sync"], { cwd }).status).toBe(0);
  repo.cerrojo(["uninstall"], { cwd });
  expect(hookIn(repo.read(`~/${SETTINGS}`))).toMatch(/"\$HOME\/.*--user$/);
  expect(fs.existsSync(repo.at("~/AGENTS.md"))).toBe(false);
});

test("the repository's own Biome stays green, and Prettier is told what to skip", () => {
  const repo = locked({ "biome.json": "{}\n", ".prettierrc": "{}\n" }, ["--no-user"]);
  const biome = path.resolve(import.meta.dirname, "../../node_modules/.bin/biome");
  expect(shell(repo, `"${biome}" ci --no-errors-on-unmatched --error-on-warnings .`)).toMatchObject({ status: 0 });
  expect(repo.read(".prettierignore").split("\n")).toEqual(expect.arrayContaining([".cerrojo/", `/${SETTINGS}`]));
});

test("a project of release 0.1.0 is whole as it is, and upgrades with one sync", () => {
  const sample = (name) => fs.readFileSync(path.join(import.meta.dirname, "../recordings/stored-v1", name), "utf8");
  const synced = Object.entries(JSON.parse(sample("installed-files.json"))).map(([file, { after }]) => [file, after]);
  const repo = scratch({
    ...Object.fromEntries(synced),
    "cerrojo.toml": sample("cerrojo.toml"),
    ".cerrojo/installed.json": sample("installed.json"),
    ".cerrojo/guard.sh": sample("guard/guard.sh.txt"),
    ".cerrojo/guard.cjs": sample("guard/guard.cjs.txt"),
    // The large bundles are not kept as samples.
    ".cerrojo/guard-hook.cjs": stamped("guard-hook.cjs", "// old\n"),
    ".cerrojo/guard-gates.cjs": stamped("guard-gates.cjs", "// old\n"),
  });
  repo.write({
    ".git/hooks/pre-commit": { executable: sample("guard/pre-commit.txt") },
    ".git/hooks/pre-push": { executable: sample("guard/pre-push.txt") },
    ".git/hooks/cerrojo.json": sample("guard/cerrojo.json.txt"),
  });
  const held = hookIn(repo.read(SETTINGS));
  expect(codesOf(repo).filter((code) => /guard|hook/.test(code))).toEqual([]);
  expect(JSON.parse(repo.cerrojo(["explain", "--json", FORBIDDEN]).stdout).decision).toBe("deny");
  expect([repo.cerrojo(["sync"]).status, repo.cerrojo(["sync", "--check"]).status]).toEqual([0, 0]);
  expect(JSON.parse(repo.read(SETTINGS)).hooks.PreToolUse).toHaveLength(1);
  for (const hook of [held, hookIn(repo.read(SETTINGS))])
    expect(answerIn(shell(repo, hook, { CLAUDE_PROJECT_DIR: repo.root }, payloadOf(FORBIDDEN, repo.root))).answer).toBe(
      "deny",
    );
});
