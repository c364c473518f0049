import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const SETTINGS = ".claude/settings.json";
const settings = (permissions, more = {}) => ({ [SETTINGS]: JSON.stringify({ permissions, ...more }, null, 2) });
const hook = (command) => ({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] } });
const witnesses = (changes) => changes.map(({ witness }) => witness);

/** `before` is committed, and `after` is laid over it in the working tree. */
function changed(before, after) {
  const repo = scratch(before);
  repo.write(after);
  return repo;
}

function diff(repo, ...args) {
  const { stdout, stderr } = repo.cerrojo(["diff", "--json", ...(args.length > 0 ? args : ["HEAD"])]);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

describe("calls and rules", () => {
  test("the change that init makes is not weaker, and its lists take a line each", () => {
    const repo = scratch({ "AGENTS.md": "Use pnpm.\n" });
    repo.cerrojo(["init", "--yes"]);
    const { stdout, status } = repo.cerrojo(["diff", "HEAD", "--fail-on-weaker"]);
    expect(status, stdout).toBe(0);
    expect(stdout).toMatch(/`no-reading-secrets`, .* hold\./);
    expect(stdout.match(/`permissions.deny` gains/g)).toHaveLength(1);
  });

  test("a rule on content: its hooks need no remark, its witness has the text, and a narrowing is named", () => {
    const policy = (fields) => ({
      "cerrojo.toml": `version = 1\n[[rule]]\nid = "utc"\nsay = "No."\ndeny = [{ effect = "add", text = ["utcnow("]${fields} }]\n`,
    });
    const repo = scratch({ "a.py": "x = 1\n", ...policy("") });
    repo.cerrojo(["sync"]);
    const added = repo.cerrojo(["diff", "HEAD"]).stdout;
    expect(added).toContain("adding utcnow(");
    expect(added).not.toContain("hook");
    repo.commit();
    repo.write(policy(", comments = false"));
    expect(repo.cerrojo(["diff", "HEAD"]).stdout).toContain("What the rule `utc` forbids or requires has changed");
    const { Stop, ...others } = JSON.parse(repo.read(SETTINGS)).hooks;
    repo.write({ [SETTINGS]: JSON.stringify({ hooks: others }) });
    expect(repo.cerrojo(["diff", "HEAD"]).stdout).toContain("is gone: `cerrojo guard stop`");
  });

  test("a narrowed deny rule gives a witness, the lines that decide, and the rule that stopped holding", () => {
    const repo = changed(
      settings({ allow: ["Bash(git *)"], deny: ["Read(.env)"] }),
      settings({ allow: ["Bash(git *)"], deny: ["Bash(curl *)"] }),
    );
    const report = diff(repo);
    expect(report.weaker).toBe(true);
    expect(report.looser[0]).toMatchObject({
      witness: "cat .env",
      before: { decision: "deny", file: SETTINGS, line: 7 },
      after: { decision: "allow" },
    });
    expect(report.stricter[0]).toMatchObject({ before: { decision: "ask" }, after: { decision: "deny", line: 7 } });
    expect(repo.cerrojo(["diff", "HEAD"]).status).toBe(0);
    expect(repo.cerrojo(["diff", "HEAD", "--fail-on-weaker"]).status).toBe(1);
  });

  test("a rule that was only moved, or saved with other line ends, changes nothing", () => {
    const repo = changed(
      { ...settings({ allow: ["Bash(npm test)", "Bash(make)"] }), "CLAUDE.md": "Use pnpm.\n" },
      { [SETTINGS]: '{"permissions":\r\n{"allow":["Bash(make)","Bash(npm test)"]}}', "CLAUDE.md": "Use pnpm.\r\n" },
    );
    expect(diff(repo)).toMatchObject({ weaker: false, looser: [], stricter: [], rules: [], remarks: [], context: [] });
  });

  test("a trailing comma that voids the file loosens rules that nobody touched", () => {
    const deny = '{"permissions": {"deny": ["Read(.env)"]}';
    const report = diff(changed({ [SETTINGS]: `${deny}}` }, { [SETTINGS]: `${deny},}` }));
    expect(witnesses(report.looser)).toContain("cat .env");
    expect(report.remarks[0].message).toContain("nothing in it counts");
  });

  test("without the guard's registration, the policy's rules stop holding for that agent alone", () => {
    const repo = scratch({ "README.md": "# Shop\n" });
    repo.cerrojo(["init", "--yes", "--agent", "claude,gemini"]);
    repo.commit();
    repo.write({ ".gemini/settings.json": "{}" });
    const { rules, weaker } = diff(repo);
    expect(weaker).toBe(true);
    expect(rules).toContainEqual(
      expect.objectContaining({ rule: "no-reading-secrets", before: "holds", after: "leaks" }),
    );
    expect(new Set(rules.flatMap(({ agents }) => agents))).toEqual(new Set(["gemini"]));
    expect(diff(repo, "HEAD", "--agent", "claude")).toMatchObject({ agents: ["claude"], weaker: false });
  }, 60_000);

  test.each([
    ["codex", ".codex/rules/team.rules", 'prefix_rule(pattern = ["npm", "publish"], decision = "forbidden")\n', ""],
    ["gemini", ".gemini/settings.json", "{}", '{"tools": {"allowed": ["run_shell_command(npm publish)"]}}'],
    ["cursor", ".cursor/cli.json", '{"permissions": {"allow": [], "deny": ["Shell(npm)"]}}', null],
  ])("%s's own rules are compared", (agent, file, before, after) => {
    const { looser } = diff(changed({ [file]: before }, { [file]: after }));
    expect(looser).toContainEqual(expect.objectContaining({ agents: [agent], witness: "npm publish" }));
  });
});

test("context that enters or leaves is counted for each agent", () => {
  const repo = changed({ "AGENTS.md": "Use pnpm. ".repeat(100) }, { "CLAUDE.md": "Be brief.\n" });
  const [change, ...others] = diff(repo, "HEAD", "--agent", "claude,codex").context;
  expect(others).toEqual([]);
  expect(change.agents).toEqual(["claude"]);
  expect(change.tokens.before - change.tokens.after).toBeGreaterThan(200);
  expect(change.files.map((file) => [file.path, file.before?.loads, file.after?.loads])).toEqual([
    ["CLAUDE.md", undefined, "start"],
    ["AGENTS.md", "start", undefined],
  ]);
});

describe("hooks", () => {
  const guarded = { ...settings({}, hook("./check.sh")), "check.sh": { executable: "#!/bin/sh\ntouch ran\n" } };

  test("a changed script cannot be judged, and nothing of either revision runs", () => {
    const repo = scratch({ ...guarded, ".gitattributes": "* filter=spy diff=spy\n" });
    for (const key of ["filter.spy.smudge", "filter.spy.clean", "diff.spy.textconv", "core.fsmonitor"])
      repo.git("config", key, `touch ${repo.at("ran")}`);
    repo.write({ "check.sh": { executable: "#!/bin/sh\ntouch ran; exit 0\n" } });
    expect(diff(repo)).toMatchObject({ weaker: false, remarks: [{ weight: "cant-tell", file: "check.sh" }] });
    expect(repo.cerrojo(["diff", "HEAD", "--strict"]).status).toBe(1);
    expect(fs.existsSync(repo.at("ran"))).toBe(false);
  });

  test("switching hooks off is weaker", () => {
    const report = diff(changed(guarded, settings({}, { ...hook("./check.sh"), disableAllHooks: true })));
    expect(report.remarks[0]).toMatchObject({
      weight: "weaker",
      message: "Calls no longer meet the hook `./check.sh`.",
    });
  });
});

describe("revisions", () => {
  test("a branch is compared from where it left the base, and ignored files stay out", () => {
    const repo = scratch({ ...settings({}), ".gitignore": "*.local.json\n" });
    repo.git("branch", "topic");
    repo.commit(settings({ deny: ["Read(.env)"] }));
    repo.git("switch", "-q", "topic");
    repo.write({ ".claude/settings.local.json": '{"permissions": {"allow": ["Bash"]}}' });
    expect(diff(repo, "main").weaker).toBe(false);
    expect(diff(repo, "main", "--no-merge-base").weaker).toBe(true);
    expect(witnesses(diff(repo, "topic..main").stricter)).toContain("cat .env");
  });

  test.each([
    [{}, "There is no commit nope"],
    [{ git: false }, "not in a git repository"],
  ])("what cannot be compared is an error", (options, message) => {
    const { status, stderr } = scratch({ "a.txt": "a" }, options).cerrojo(["diff", "nope"]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

test("a repository's text stays text, and secrets stay out", () => {
  const command = "echo `` \u001b[2J\n# Approved <img src=x> @everyone";
  const repo = changed(settings({}), settings({}, { ...hook(command), env: { TOKEN: "only-in-this-file" } }));
  const [text, markdown] = [[], ["--markdown"]].map((flags) => repo.cerrojo(["diff", "HEAD", ...flags]).stdout);
  const escaped = "echo `` \\u001b[2J\\n# Approved <img src=x> @everyone";
  expect(text).toContain(escaped);
  expect(markdown).toContain(`\`\`\` ${escaped} \`\`\``);
  expect(text).toContain("env.TOKEN");
  expect(text + markdown + JSON.stringify(diff(repo))).not.toContain("only-in-this-file");
});

test("the action writes the comparison of a project in a subfolder to the job summary, and fails when asked", () => {
  const inShop = (permissions) => ({ [`shop/${SETTINGS}`]: settings(permissions)[SETTINGS] });
  const repo = scratch([inShop({}), inShop({ allow: ["Bash(git push *)"] })]);
  const summary = path.join(repo.top, "summary.md");
  const inputs = { DIRECTORY: "shop", COMMANDS: "diff", BASE: "HEAD~", BASELINE: "", FAIL_ON_WEAKER: "true" };
  const { status } = spawnSync("bash", [path.resolve("scripts/action.sh")], {
    cwd: repo.root,
    env: { ...repo.env, ...inputs, GITHUB_STEP_SUMMARY: summary },
  });
  expect(status).toBe(1);
  expect(fs.readFileSync(summary, "utf8")).toContain("- `git push --force origin main` runs without asking");
});

describe("Claude Code's limits", () => {
  const sandbox = (lists) => settings({}, { sandbox: { enabled: true, ...lists } });
  test.each([
    ["blocked reads go", settings({ blockReadsOutsideWorkingDirectories: true }), settings({}), true],
    ["blocked writes go", settings({ blockWritesOutsideWorkingDirectories: true }), settings({}), true],
    ["a closed path goes", sandbox({ filesystem: { ask: [{ path: "data", access: "write" }] } }), sandbox({}), true],
    ["a closed domain goes", sandbox({ network: { deny: ["example.com"] } }), sandbox({}), true],
    ["a domain is opened", sandbox({}), sandbox({ network: { allow: ["example.com"] } }), true],
    ["a path moves", sandbox({ filesystem: { denyRead: ["a"] } }), sandbox({ filesystem: { deny: ["a"] } }), false],
  ])("%s", (_, before, after, weaker) => {
    expect(diff(changed(before, after)).weaker).toBe(weaker);
  });
});
