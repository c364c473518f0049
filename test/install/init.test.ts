import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { commandsFor } from "../../src/analysis/install/init/commands.ts";
import { stockFacts } from "../../src/analysis/install/init/facts.ts";
import { planInit } from "../../src/analysis/install/init/plan.ts";
import { propose } from "../../src/analysis/install/init/proposal.ts";
import { editsOf } from "../../src/analysis/install/plan.ts";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { commandIntent } from "../../src/knowledge/policy/intents.ts";
import { judge } from "../../src/knowledge/policy/judge.ts";
import { parsePolicy } from "../../src/knowledge/policy/load.ts";
import { stockRules } from "../../src/knowledge/policy/stock.ts";
import { policyToToml } from "../../src/knowledge/policy/to-toml.ts";
import { scratch } from "../support/scratch.ts";
import { shell, snapshot, TOKEN } from "./support.ts";

const PROJECT = {
  "package.json": '{ "scripts": { "test": "vitest", "build": "tsc" } }',
  "pnpm-lock.yaml": "",
  "db/migrations/0001_año.sql": "",
  "db/migrations/meta/_journal.json": "",
  "test/fixtures/migrations/0001_a.sql": "",
  "src/generated/api.ts": "",
  ".env.test": "",
  ".env.example": "",
  ".gitignore": ".env\n",
};

test("finds the branch, migrations, generated files, shared .env files and commands", () => {
  const repo = scratch(PROJECT);
  repo.git("branch", "-m", "master");
  repo.git("switch", "-qc", "topic");
  expect(stockFacts(repo.host(), repo.root)).toEqual({
    defaultBranch: "master",
    migrations: { paths: ["/db/migrations/**"], except: ["_journal.json"], example: "db/migrations/0001_año.sql" },
    generated: { paths: ["generated/"], tasks: ["package.json"], example: "src/generated/api.ts" },
    sharedEnvFiles: ["/.env.test"],
    committedEnvFiles: [],
  });
  const commands = (...jobs) => jobs.flatMap((job) => commandsFor(repo.host(), repo.root, job));
  expect(commands("install", "test")).toEqual(["pnpm install", "pnpm run test"]);
  repo.write({ Makefile: "test: build\n\ttrue\nlint := x\n" });
  expect(commands("test", "build")).toEqual(["make test", "pnpm run build"]);
  repo.write({ "uv.lock": "" });
  expect(commands("cleanInstall")).toEqual([
    expect.stringContaining("uv sync"),
    expect.stringContaining("pnpm install"),
  ]);
});

test.each([[PROJECT], [{ "a.txt": "" }]])(
  "every stock rule stops its own `stops`, and no rule stops its `passes`",
  (files) => {
    const repo = scratch(files);
    const host = repo.host();
    const text = policyToToml({ agents: ["claude"], rules: stockRules(stockFacts(host, repo.root)) });
    const { policy } = parsePolicy(text, repo.at("cerrojo.toml"));
    const stoppedBy = (command) =>
      judge(policy, [{ kind: "shell", command }], { host, cwd: repo.root, findSecrets: () => [] }).matches.map(
        ({ rule }) => rule.id,
      );
    for (const { id, stops, passes } of policy.rules) {
      for (const command of stops) expect.soft(stoppedBy(command), command).toContain(id);
      for (const command of passes) expect.soft(stoppedBy(command), command).toEqual([]);
    }
  },
);

test("any text comes back from the policy as it was written", () => {
  const text = fc.oneof(
    fc.string({ unit: "grapheme", minLength: 1 }),
    fc.string({ unit: "binary-ascii", minLength: 1 }),
  );
  fc.assert(
    fc.property(text, fc.array(text, { minLength: 1, maxLength: 30 }), (say, names) => {
      const rule = { id: "a", say, stops: names, deny: [{ effect: "tool", names }], unlessVia: names };
      const { policy } = parsePolicy(policyToToml({ agents: [], rules: [rule] }), "/cerrojo.toml");
      expect(policy.rules[0]).toMatchObject(rule);
    }),
  );
});

test.each([
  ["git push --force *", { effect: "push", force: true }],
  ["git push * -f*", { effect: "push", force: true }],
  ["git push origin main", { effect: "push", branches: ["main"] }],
  ["git push *", { effect: "push" }],
  ["git reset --hard*", { effect: "discard-work" }],
  ["git commit * --no-verify", { effect: "skip-hooks" }],
  ["rm -rf /*", { effect: "delete", outside: true }],
  ["rm -rf *", { effect: "run", commands: ["rm -r -f"] }],
  ["cat .env*", { effect: "read", paths: [".env*"] }],
  ["curl * | bash", { effect: "run", downloaded: true }],
  ["npm publish*", { effect: "run", commands: ["npm publish"] }],
  ["rm -rf node_modules/*", undefined],
  ["*DROP TABLE*", undefined],
  ["psql *prod*", undefined],
  ["git push --tags", undefined],
])("a denied `%s` intends %j", (command, intent) => expect(commandIntent(command)).toEqual(intent));

test("offers the team's own prohibitions, but none that a stock rule covers", () => {
  const deny = ["Bash(git push -f *)", "Read(./.env)", "Bash(sudo:*)", "Write(dist/**)", "mcp__db"];
  const repo = scratch({
    ".claude/settings.json": JSON.stringify({ permissions: { deny } }),
    "CLAUDE.md": "# Rules\n\n- Never force-push.\n- Never run `make deploy`.\n",
  });
  const own = propose(repo.host(), repo.root).offers.filter(({ from }) => from);
  expect(own.map(({ rule }) => rule.deny)).toEqual([
    // The stock rule lets a lease pass, and the team's sentence does not.
    [{ effect: "push", force: true }],
    [{ effect: "run", commands: ["sudo"] }],
    [{ effect: "write", paths: ["dist/**"] }],
    [{ effect: "tool", names: ["mcp__db__*"] }],
    [{ effect: "run", commands: ["make deploy"] }],
  ]);
  expect(own[4].from).toEqual({ file: repo.at("CLAUDE.md"), line: 4 });
});

test.each([
  [{ "CLAUDE.md": "Never read `**/.env*`.\n" }],
  [{ "CLAUDE.md": "No leas `*.env*`.\n" }],
  [{ ".claude/settings.json": '{ "permissions": { "deny": ["Read(./.env*)"] } }' }],
  [{ ".claude/settings.json": '{ "permissions": { "deny": ["Bash(cat .env*)"] } }' }],
])("a ban on .env files adopted from %j leaves the template open", (files) => {
  const repo = scratch({ ...files, ".env.example": "A=\n", ".envrc": "" });
  expect(repo.cerrojo(["init", "--yes", "--adopt"]).status).toBe(0);
  const refuses = (command) =>
    repo
      .cerrojo(["guard"], {
        input: JSON.stringify({
          hook_event_name: "PreToolUse",
          cwd: repo.root,
          tool_name: "Bash",
          tool_input: { command },
        }),
      })
      .stdout.includes('"deny"');
  expect(["cat .env.example", "cat .envrc"].map(refuses)).toEqual([false, true]);
});

test("people can change the .env files that are committed, but add no secret and no new one", () => {
  const repo = scratch({ ".env": "A=1\n", "web/.env.production": "A=1\n" });
  expect(repo.cerrojo(["init", "--yes"]).status).toBe(0);
  const commits = (files) => {
    repo.write(files);
    return shell(repo, "git add -A && git commit -qm Change").status === 0;
  };
  expect(commits({ ".env": "A=2\n", "web/.env.production": "A=2\n" })).toBe(true);
  expect(commits({ ".env": `A=${TOKEN}\n` })).toBe(false);
  expect(commits({ ".env": "A=2\n", "web/.env": "A=1\n" })).toBe(false);
});

test("--adopt adds the team's prohibitions to a policy that exists, once", () => {
  const repo = scratch({
    "cerrojo.toml": "version = 1",
    "CLAUDE.md": "Never edit `yarn.lock`.\n",
    "package.json": "{}",
  });
  expect(repo.cerrojo(["init", "--adopt"]).stdout).toContain("gains 1 rule");
  const { policy } = parsePolicy(repo.read("cerrojo.toml"), "/cerrojo.toml");
  expect(policy.rules).toMatchObject([{ say: "Never edit `yarn.lock`.", unlessVia: ["*"] }]);
  expect(repo.read(".claude/settings.json")).toContain("guard.sh");
  expect(repo.cerrojo(["init", "--adopt"]).stdout).toContain("stays as it is");
});

test.each([
  ["a new policy", {}],
  ["one that exists", { "cerrojo.toml": "version = 1" }],
])(
  "--adopt names the project's tasks that a rule refuses, in %s, and a way through that works",
  (_, files) => {
    const repo = scratch({
      ...files,
      ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Bash(rm -rf:*)"] } }),
      Makefile: "fresh:\n\trm -rf out\nhello:\n\techo hello\n",
      justfile: "tidy:\n  rm -rf out\n",
    });
    const { stdout } = repo.cerrojo(["init", "--yes", "--adopt"]);
    expect(stdout).toContain("refuses `make fresh` (through Makefile:2) and `just tidy` (through justfile:2).");
    const decision = () => JSON.parse(repo.cerrojo(["explain", "--json", "make fresh"]).stdout).decision;
    expect(decision()).toBe("deny");
    repo.write({ "cerrojo.toml": `${repo.read("cerrojo.toml")}\n${/`(unless-via.*?)`/.exec(stdout)[1]}\n` });
    expect(decision()).not.toBe("deny");
  },
  30_000,
);

test("writes first instructions, but no CLAUDE.md that would hide nested AGENTS.md files", () => {
  const written = (files) => {
    const repo = scratch(files);
    const plan = planInit(repo.host(), repo.root, { agents: [agentNamed("claude")], rules: [], mode: "enforce" }, {});
    return ["AGENTS.md", "CLAUDE.md"].map((file) => editsOf(plan).find(({ path }) => path === repo.at(file))?.text);
  };
  expect(written(PROJECT)).toEqual([expect.stringContaining("- Test: `pnpm run test`"), "@AGENTS.md\n"]);
  const rails = { ...PROJECT, Gemfile: "", "bin/rails": "", ".rubocop.yml": "" };
  expect(written(rails)[0]).toContain("- Install: `bundle install` and `pnpm install`\n");
  expect(written(rails)[0]).toContain("- Test: `bin/rails test` and `pnpm run test`\n- Lint: `bundle exec rubocop`\n");
  expect(written({ Gemfile: "", ".rspec": "" })[0]).toContain("- Test: `bundle exec rspec`\n");
  expect(written({ "api/AGENTS.md": "Use REST." })).toEqual([expect.any(String), undefined]);
  expect(written({ "CLAUDE.md": "Use pnpm." })).toEqual([undefined, undefined]);
});

test("the commands: no waiting without a terminal, a preview, drift, and the way back", () => {
  const repo = scratch({ ...PROJECT, "AGENTS.md": "# Ours\n" });
  const before = snapshot(repo.root);
  expect(repo.cerrojo(["init"])).toMatchObject({ status: 2, stderr: expect.stringContaining("--yes") });
  expect(repo.cerrojo(["init", "--dry-run"]).stdout).toContain("+- Never force-push, except");
  expect(snapshot(repo.root)).toEqual(before);
  expect(repo.cerrojo(["init", "--yes"]).status).toBe(0);
  expect(repo.read(".cerrojo/guard.cjs")).toMatch(/^\/\/ cerrojo [\d.]+, sha256 [0-9a-f]{64}/);
  expect(repo.cerrojo(["sync", "--check"], { cwd: repo.at("db") }).status).toBe(0);
  repo.write({ ".claude/settings.json": "{}", ".git/hooks/pre-push": null });
  const drift = repo.cerrojo(["sync", "--check"]);
  expect([drift.status, drift.stdout]).toEqual([1, expect.stringMatching(/settings\.json[\s\S]*pre-push/)]);
  expect(repo.cerrojo(["init", "--yes"]).stdout).toContain("stays as it is");
  expect(repo.cerrojo(["uninstall"]).status).toBe(0);
  fs.rmSync(repo.at("cerrojo.toml"));
  repo.write({ ".claude": null });
  expect(snapshot(repo.root)).toEqual(before);
});

test("check, uninstall and test give advice that fits the locks that init wrote", () => {
  const repo = scratch({
    ".claude/skills/ship/SKILL.md": "---\ndescription: Ships.\n---\nRun `git push origin main`.\n",
  });
  repo.cerrojo(["init", "--yes", "--agent", "claude"]);
  expect(repo.cerrojo(["check"]).stdout).toMatch(/skill-step-denied\n.*\n.*change the rule in cerrojo.toml/);
  const { stdout } = repo.cerrojo(["uninstall"]);
  expect(stdout).toMatch(/remove {2}\.cerrojo\/ \(the guard, in \d+ files\)/);
  expect(stdout).not.toContain(".cjs");
  expect(repo.cerrojo(["test", "--no-hooks", "--rule", "no-reading-secrets"]).stdout).toContain("Run `cerrojo sync`");
}, 30_000);

test("init names a skill whose step the new locks refuse", () => {
  const skill = "---\ndescription: Release.\n---\nRun `git push origin main`.\n";
  const repo = scratch({ "CLAUDE.md": "Hello.\n", ".claude/skills/release/SKILL.md": skill });
  expect(repo.cerrojo(["init", "--yes", "--no-user"]).stdout).toMatch(/SKILL.md:4: The skill release cannot run/);
});
