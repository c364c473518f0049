import { expect, test } from "vitest";
import { bash, claudeTranscript } from "../review/support.ts";
import { scratch } from "../support/scratch.ts";

const adopt = (repo, ...args) => JSON.parse(repo.cerrojo(["adopt", "--json", ...args]).stdout);
const logging = (name) => ({ [`src/${name}.ts`]: "console.log(1);\n" });
const NO_LOG = "Never use `console.log`. Use `logger.info()`.\n";

test("it lists the rules, locks the lockable ones, and tells the agent nothing twice", () => {
  const text = `${NO_LOG}\nNever force-push.\n\nAlways write kind messages.\n`;
  const deny = ["Bash(git push *)", "Bash(git -C *)"];
  const repo = scratch([
    logging("old"),
    { "CLAUDE.md": text, ".claude/settings.json": JSON.stringify({ permissions: { deny } }) },
  ]);
  const before = adopt(repo);
  expect(before.rules.map(({ state, by }) => [state, by])).toEqual([
    ["lockable", []],
    ["locked", ["permission"]],
    ["open", []],
  ]);
  expect(before.proposals).toMatchObject([
    {
      line: 1,
      sure: true,
      stops: { add: "console.log" },
      passes: { add: "logger.info()" },
      today: { files: ["src/old.ts"] },
    },
  ]);
  expect(repo.cerrojo(["check"]).stdout).toMatch(
    /3 written rules: 1 locked, 1 lockable, 1 open. `cerrojo adopt` lists them.\nNext: `cerrojo review`.*\n$/,
  );
  expect(repo.git("status", "--porcelain")).toBe("");

  expect(repo.cerrojo(["adopt", "--yes"]).status).toBe(0);
  expect(repo.read("CLAUDE.md")).toBe(text);
  expect(repo.git("status", "--porcelain")).not.toContain("AGENTS.md");
  expect(adopt(repo)).toMatchObject({ counts: { locked: 2, lockable: 0, open: 1 }, proposals: [] });
  expect(repo.cerrojo(["test", "--no-hooks"]).status).toBe(0);

  // Codex does not read CLAUDE.md, so it has to be told.
  repo.cerrojo(["sync", "--agent", "codex"]);
  expect(repo.read("AGENTS.md")).toContain("Never use `console.log`.");
  expect(repo.read("CLAUDE.md")).toBe(text);
  expect(adopt(repo).rules).toHaveLength(3);
});

test("a sentence whose lock would stop a recommended command is open, and says why", () => {
  const repo = scratch({ "CLAUDE.md": "Use uv, not pip.\n\n## Setup\n\n```sh\npip install uv\n```\n" });
  expect(adopt(repo)).toMatchObject({ rules: [{ state: "open", objection: { kind: "contradicted" } }], proposals: [] });
  expect(repo.cerrojo(["adopt"]).stdout).toContain("it would stop what CLAUDE.md:6 asks for");
  repo.cerrojo(["init", "--yes", "--adopt"]);
  expect(repo.read("cerrojo.toml")).not.toContain("not pip");
});

test("a ban on `rm -rf` spares the team's own clean-up script", () => {
  const repo = scratch({
    "CLAUDE.md": "Never use `rm -rf`.\n",
    "package.json": '{ "scripts": { "clean": "rm -rf dist" } }',
  });
  repo.cerrojo(["adopt", "--yes"]);
  const isStopped = (command) => repo.cerrojo(["explain", command]).stdout.includes("Decided by: policy rule");
  expect(["rm -rf dist", "npm run clean"].map(isStopped)).toEqual([true, false]);
});

test("a synced rule is locked although Aider can have no guard", () => {
  const repo = scratch({ "CLAUDE.md": "Never run `git stash`.\n", ".aider.conf.yml": "read: [CLAUDE.md]\n" });
  repo.cerrojo(["adopt", "--yes"]);
  expect(repo.read("cerrojo.toml")).toContain("aider");
  expect(adopt(repo).counts).toEqual({ locked: 1, lockable: 0, open: 0 });
});

test.each([
  [{ "CLAUDE.md": NO_LOG }],
  [{ "CLAUDE.md": NO_LOG, "AGENTS.md": "Be kind.\n" }],
  [{ "AGENTS.md": NO_LOG, "CLAUDE.md": "Be kind.\n" }],
])("with %j, each agent is told an adopted rule and a stock one once", (files) => {
  const repo = scratch(files);
  repo.cerrojo(["init", "--yes", "--adopt", "--no-user", "--agent", "claude,codex,gemini"]);
  for (const agent of ["claude", "codex"]) {
    const told = repo.cerrojo(["context", "--agent", agent, "--text"]).stdout;
    expect([told.match(/Never use `console/g), told.match(/Never force-push/g)].map((all) => all?.length)).toEqual([
      1, 1,
    ]);
  }
  expect(repo.cerrojo(["sync", "--check"]).status).toBe(0);
});

test("the call that passes lies close to the one that is stopped", () => {
  const repo = scratch({ "AGENTS.md": "Never run `git rebase`.\n\nNever amend a commit.\n\nNever merge PRs.\n" });
  expect(adopt(repo).proposals.map(({ passes }) => passes.command)).toEqual([
    "git merge main",
    'git commit -am "fix: mend a typo"',
    "gh pr view 1",
  ]);
});

test("a command listed under Never is not taken for advice, and Always is no rule", () => {
  const repo = scratch({ "AGENTS.md": "## Always\n\n- Be kind\n\n## Never\n\n- Run `go get -u`\n" });
  expect(adopt(repo)).toMatchObject({ rules: [{ line: 7 }], proposals: [{ sure: true }] });
});

test("a rule on migrations is proved before the first one is committed", () => {
  const repo = scratch({ "CLAUDE.md": "Never edit an existing migration.\n" });
  repo.cerrojo(["adopt", "--yes"]);
  expect(repo.cerrojo(["test", "--no-hooks"]).stdout).toMatch(/never-edit-an-existing-migration .* holds\n/);
});

test("with nothing to propose, it names the next step", () => {
  const repo = scratch({ "AGENTS.md": "Never be rude.\n" });
  expect(repo.cerrojo(["adopt"]).stdout).toMatch(/Next: `cerrojo init`.*\n$/);
});

test("a ban that the team has kept breaking since it was written is shown, and not taken", () => {
  const rules =
    "Do not add dependencies without approval.\n\nNever edit `yarn.lock` by hand.\n\nNever use `eval()`.\n\n";
  const work = (name) => ({
    ...logging(name),
    "yarn.lock": name,
    "package.json": `{ "dependencies": { "${name}": "1" } }`,
  });
  const early = ["x", "y", "z"].map((name) => ({ [`${name}.js`]: "eval(a);\n" }));
  const repo = scratch([{ "README.md": "" }, ...early, { "AGENTS.md": rules + NO_LOG }, ...["a", "b", "c"].map(work)]);
  expect(adopt(repo).proposals.map(({ doubt, commits }) => [doubt, commits.count, commits.judged])).toEqual([
    [undefined, 3, 7],
    [undefined, 3, 7],
    [undefined, 3, 7],
    ["team-breaks-it", 3, 7],
  ]);
  expect(repo.cerrojo(["adopt", "--yes"]).stdout).toContain("3 of them since the sentence was written");
  const { stdout } = repo.cerrojo(["init", "--adopt"]);
  expect(stdout).toMatch(/AGENTS.md:7: .* is not locked: your own commits have kept breaking it/);
  expect(stdout).toMatch(/none of the stock rules/);
  expect(repo.read("cerrojo.toml")).toContain("eval");
  expect(repo.read("cerrojo.toml")).not.toContain("console");
});

test("init adds the stock rules to a policy that adopt has just started, and leaves a committed one alone", () => {
  const repo = scratch({
    "AGENTS.md": `${NO_LOG}\nNo force push.\n\nDo not add a dependency without the approval of a lead.\n`,
  });
  expect(repo.cerrojo(["adopt", "--yes"]).stdout).toMatch(/Next: `cerrojo init`.*\n$/);
  const adopted = repo.read("cerrojo.toml");
  expect(repo.cerrojo(["init", "--yes", "--no-user"]).stdout).toMatch(/gains \d\d rules/);
  expect(repo.read("cerrojo.toml")).toMatch(/^use = \["secrets", "git"[\s\S]*console\.log/m);
  expect(repo.cerrojo(["explain", "cat .env"]).stdout).toContain("policy rule no-reading-secrets");
  repo.commit({ "cerrojo.toml": adopted });
  expect(repo.cerrojo(["init", "--yes", "--no-user"]).stdout).toContain("stays as it is");
});

test("it says which recorded calls a proposal would have stopped", () => {
  const repo = scratch({ "AGENTS.md": "Use pnpm, not npm.\n" });
  claudeTranscript(repo, [bash("pnpm test"), bash("cd . && npm ci"), bash("rm cerrojo.toml")]);
  expect(adopt(repo).proposals).toMatchObject([{ calls: { judged: 3, stopped: [{ call: "cd . && npm ci" }] } }]);
});

test("a command that one folder's file forbids stays open", () => {
  const repo = scratch({ "AGENTS.md": "Be kind.\n", "web/AGENTS.md": "Never run `npm test`.\n" });
  expect(adopt(repo)).toMatchObject({ proposals: [], rules: [{ state: "open" }] });
});

test("a ban in a skill is left for a person to choose", () => {
  const repo = scratch({ ".claude/skills/code-style/SKILL.md": `---\nname: code-style\n---\n${NO_LOG}` });
  expect(adopt(repo).proposals).toMatchObject([{ doubt: "occasional" }]);
  expect(repo.cerrojo(["adopt", "--yes"]).stdout).toContain("No rule was added.");
});

test("only Cursor keeps a rule with `alwaysApply: false` for an occasion", () => {
  const doubtIn = (file) => adopt(scratch({ [file]: `---\nalwaysApply: false\n---\n${NO_LOG}` })).proposals[0].doubt;
  expect([".cursor/rules/style.mdc", ".claude/rules/style.md"].map(doubtIn)).toEqual(["occasional", undefined]);
});

test("a rule that only watches locks nothing", () => {
  const repo = scratch({ "AGENTS.md": NO_LOG });
  repo.cerrojo(["init", "--yes", "--adopt", "--watch", "--no-user"]);
  expect(adopt(repo)).toMatchObject({ counts: { locked: 0, lockable: 1 }, proposals: [] });
});

const DRAFT = `[[rule]]
id = "quiet"
say = "Ei konsolilokeja."
from = "AGENTS.md"
deny = [{ effect = "add", text = ["console."] }]
passes = [{ path = "src/a.ts", add = "myconsole.open();" }]
`;

test("a draft gets the same evidence, and nothing but a person's choice adds it", () => {
  const repo = scratch([{ "AGENTS.md": "Ei konsolilokeja.\n\nNever be rude.\n" }, logging("a")]);
  expect(repo.cerrojo(["adopt", "--prompt"]).stdout).toContain("- AGENTS.md:3: Never be rude.");
  const tried = repo.cerrojo(["adopt", "--json", "--draft", "-"], { input: `\uFEFF${DRAFT.replaceAll("\n", "\r\n")}` });
  expect(JSON.parse(tried.stdout).proposals).toMatchObject([
    { line: 1, sure: false, wrong: [{ isStopped: true }], today: { count: 1 }, commits: { count: 1 } },
  ]);
  repo.write({ "../draft.toml": DRAFT });
  expect(repo.cerrojo(["adopt", "--draft", "../draft.toml"]).stdout).toContain("Nothing was written.");
  expect(repo.cerrojo(["adopt", "--draft", "../draft.toml", "--yes"]).status).toBe(2);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a person is shown all that a draft would excuse or run, and that it misses one of its examples", () => {
  const fields = ['unless-via = ["ci.sh"]', 'check = "make audit"'];
  const deny = 'deny = [{ effect = "run", commands = ["make nuke"] }]\nstops = ["make nuke", "make wipe"]';
  const input = `[[rule]]\nid = "a"\nsay = "Keep it."\n${deny}\n${fields.join("\n")}\n`;
  const { stdout } = scratch().cerrojo(["adopt", "--draft", "-"], { input });
  for (const text of [...fields, "does not stop make wipe", "Left for you to choose"]) expect(stdout).toContain(text);
});

test.each([
  [DRAFT.replace('"add"', '"ad"'), "stdin:5: "],
  [DRAFT.replace("Ei", "Eipä"), "stdin:1: AGENTS.md does not hold the sentence"],
  ["", "holds no [[rule]]"],
])("a bad draft gets an error with its line: %#", (input, message) => {
  const { status, stderr } = scratch({ "AGENTS.md": "Ei konsolilokeja.\n" }).cerrojo(["adopt", "--draft", "-"], {
    input,
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("its locks leave a look at the stash and a draft migration alone, and are proved", () => {
  const text = "Never run `git stash`.\n\nNever edit committed migrations.\n";
  const repo = scratch([{ "db/migrations/001.sql": "create table a;\n" }, { "CLAUDE.md": text }]);
  expect(adopt(repo).proposals).toMatchObject([
    { sure: true, stops: { command: "git stash" }, passes: { command: "git stash show" } },
    { sure: true },
  ]);
  expect(repo.cerrojo(["adopt", "--yes"]).status).toBe(0);
  expect(repo.read("cerrojo.toml")).toContain("committed = true");
  expect(repo.read(".claude/settings.json")).not.toContain("Bash(git stash");
  expect(repo.cerrojo(["test", "--no-hooks"]).status).toBe(0);
});

test("bans on editing generated files hold, and exempt the project's scripts", () => {
  const repo = scratch({
    "CLAUDE.md": "- Never edit `gen/` by hand.\n- Never edit `dist/`.\n",
    ".gitignore": "dist/\n",
    "gen/a.go": "package a\n",
  });
  repo.cerrojo(["adopt", "--yes"]);
  expect(repo.read("cerrojo.toml")).toContain('paths = ["gen/"] }]\nunless-via = ["*"]');
  expect(repo.cerrojo(["test", "--no-hooks"]).stdout).toContain("2 rules: 2 hold");
});

test("a script may create the files that a ban keeps from being created by hand", () => {
  const repo = scratch({ "AGENTS.md": "- Do not manually create files in `ui/`.\n- Never create files in `old/`.\n" });
  expect(adopt(repo).proposals.map(({ toml }) => toml.includes("unless-via"))).toEqual([true, false]);
});

test("a script may use a banned tool, but may not destroy what a ban protects", () => {
  const repo = scratch({ "AGENTS.md": "- Never run `go test`.\n- Never run `docker compose down -v`.\n" });
  expect(adopt(repo).proposals.map(({ toml }) => toml.includes("unless-via"))).toEqual([true, false]);
});

test("a placeholder in the advice is no reason to doubt a rule", () => {
  const repo = scratch({ "AGENTS.md": "Use `git add <files>` only. Never `git add -A` or `git add .`.\n" });
  expect(adopt(repo).proposals.map(({ doubt }) => doubt)).toEqual([undefined]);
});
