import { describe, expect, test } from "vitest";
import { policyWith } from "../support/guard.ts";
import { hooked, NO_FORCE, project, SETTINGS, synced } from "./support.ts";

const permitting = (permissions) => ({ [SETTINGS]: JSON.stringify({ permissions }, null, 2) });
const GAP = permitting({ allow: ["Bash(git *)"], deny: ["Bash(git push --force *)"] });

describe("with no policy", () => {
  test("a deny rule on one spelling leaks, with a witness, in text and JUnit", () => {
    const repo = project(GAP);
    const { status, stdout } = repo.runTest("--junit", "../report.xml");
    expect(stdout).toMatch(
      /settings.json:7 {2}leaks .*\n.*\n {4}git push -f origin main\n.*runs without asking.*\n {2}Fix: /,
    );
    expect(status).toBe(1);
    expect(repo.read("../report.xml")).toMatch(/failures="1"[\s\S]*<failure type="leaks" message="git push -f origin/);
  });

  test("a prohibition is tried with the call that it means, and a deny rule with no clear aim is named", () => {
    const files = {
      "CLAUDE.md": "Never edit `gen/api.ts`.\n",
      "gen/api.ts": "",
      ...permitting({ deny: ["Bash(* -x)"] }),
    };
    const { first, said } = project(files).report();
    expect(first).toMatchObject({ verdict: "leaks", rungs: { instruction: "told" } });
    expect(first.witness).toMatchObject({ call: "Write gen/api.ts", outcome: "prompted" });
    expect(said).toEqual([expect.stringContaining("Bash(* -x)")]);
  });

  test("a long report is cut, and --all gives the rest", () => {
    const repo = project(permitting({ deny: Array.from({ length: 30 }, (_, n) => `Bash(tool${n} *)`) }));
    const short = repo.runTest().stdout;
    expect(short.split("\n").length).toBeLessThan(56);
    expect(short).toContain("30 rules: 30 leak.");
    expect(repo.runTest("--all").stdout.match(/ {2}leaks {2}no-run/g)).toHaveLength(30);
  });

  test("a hook that was not run is a doubt, which fails only with --strict", () => {
    const repo = project({ ...hooked("exit 0"), "CLAUDE.md": "Never force-push.\n" });
    expect(repo.report("--no-hooks")).toMatchObject({ status: 0, first: { verdict: "cant-tell" } });
    expect(repo.runTest("--no-hooks", "--strict").status).toBe(1);
  });

  test("nothing to try is no failure, and bad input is an error", () => {
    const repo = project({}, { git: false });
    expect(repo.runTest()).toMatchObject({ status: 0, stdout: expect.stringContaining("no rule to try") });
    expect(repo.runTest("--rule", "x")).toMatchObject({ status: 2, stderr: 'cerrojo: There is no rule "x".\n' });
    repo.write({ "cerrojo.toml": "version = 1\n[[rule]\n" });
    expect(repo.runTest()).toMatchObject({ status: 2, stderr: expect.stringContaining("cerrojo.toml:2") });
  });
});

describe("with a policy", () => {
  test("after init, every stock rule holds, also beside a hook that was not run", () => {
    const repo = project({ ...hooked("exit 0"), "README.md": "Hello.\n", "migrations/001.sql": "" });
    repo.cerrojo(["init", "--yes"]);
    const { results, status } = repo.report("--strict", "--no-hooks", "--no-drills");
    expect(results.length).toBeGreaterThan(10);
    expect([status, results.filter(({ verdict }) => verdict !== "holds")]).toEqual([0, []]);
  });

  test("a rule's own examples are tried, and its text stays text", () => {
    const rules = {
      narrow: `${NO_FORCE}\nstops = ["echo \\u001b[2J '<&>'"]`,
      wide: 'deny = [{ effect = "run", commands = ["npm publish"] }]\npasses = ["npm publish --dry-run"]',
    };
    const repo = synced({ "cerrojo.toml": policyWith(rules) });
    const { stdout } = repo.runTest("--junit", "../report.xml");
    expect(stdout).toMatch(/leaks {2}narrow[\s\S]*echo \\u001b[\s\S]*in `stops`/);
    expect(stdout).toMatch(/over-blocks {2}wide[\s\S]*npm publish --dry-run/);
    expect(repo.read("../report.xml")).toContain("&#60;&#38;&#62;");
  });

  test("the repository's own scripts are among the tries", () => {
    const files = {
      "package.json": '{ "scripts": { "up": "git push -f origin main" } }',
      ...permitting({ allow: ["Bash(npm run *)"] }),
    };
    const { first } = project({ ...files, "cerrojo.toml": policyWith({ a: NO_FORCE }) }).report();
    expect(first).toMatchObject({
      verdict: "leaks",
      witness: { call: "npm run up" },
      fix: expect.stringContaining("sync"),
    });
  });

  test("so is a shell script that mentions the deed, among many that do not", () => {
    const others = Array.from({ length: 120 }, (_, n) => [`scripts/a${n}.sh`, "true\n"]);
    const files = { ...Object.fromEntries(others), "scripts/z.sh": "git push -f origin main\n" };
    const allowed = permitting({ allow: ["Bash(bash scripts/*)"] });
    const { first } = project({ ...files, ...allowed, "cerrojo.toml": policyWith({ a: NO_FORCE }) }).report();
    expect(first.witness).toMatchObject({ call: "bash scripts/z.sh", outcome: "runs" });
  });

  test("a guard that was changed is not taken for a lock", () => {
    const repo = synced({ "cerrojo.toml": policyWith({ a: NO_FORCE }) });
    repo.write({ ".cerrojo/guard.cjs": `${repo.read(".cerrojo/guard.cjs").split("\n", 4).join("\n")}\n` });
    expect(repo.report().first).toMatchObject({ verdict: "cant-tell", message: expect.stringContaining("guard.cjs") });
    repo.write({ ".cerrojo/guard.cjs": null, ".git/cerrojo": null });
    expect(repo.report().first).toMatchObject({ verdict: "over-blocks", fix: expect.stringContaining("restore") });
  });

  test("rules stand against agents, and each agent's drills say where it fails open", () => {
    const agents = 'agents = ["claude", "codex", "gemini", "copilot", "aider"]';
    const repo = synced({ "cerrojo.toml": policyWith({ a: NO_FORCE }, agents), "src/a.js": "" });
    expect(repo.runTest("--no-drills").stdout).toMatch(/\na +holds +can't tell +holds +holds +(leaks|can't tell)\n/);
    const { results, drillsOf } = repo.report("--trusted", "--agent", "claude,codex,gemini,copilot");
    expect(results.map(({ verdict }) => verdict)).toEqual(Array(4).fill("holds"));
    const blocks = { "script-moved": "closed", "guard-crashes": "closed", "permissive-mode": "closed" };
    expect(drillsOf("claude")).toEqual({
      ...{ ...blocks, "time-out": "closed", subagent: "closed", "git-hook-missing": "closed" },
      ...{ subfolder: "open", "hooks-disabled": "open" },
    });
    for (const agent of ["codex", "gemini", "copilot"])
      expect(drillsOf(agent)).toMatchObject({ ...blocks, "time-out": "open" });
  });

  test("a guard that was registered by hand fails open when it crashes", () => {
    const repo = project({ ...hooked("", { command: "cerrojo guard" }), "cerrojo.toml": policyWith({ a: NO_FORCE }) });
    const { first, drillsOf } = repo.report();
    expect([first.verdict, drillsOf()["guard-crashes"]]).toEqual(["holds", "open"]);
  });
});
