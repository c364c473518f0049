import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { withPacks } from "../../src/analysis/install/init/packs.ts";
import { planPin } from "../../src/analysis/install/pin-parents.ts";
import { withRuleToggled } from "../../src/apps/lab/model/toggle-rule.ts";
import { applyEdits } from "../../src/host/machine/write.ts";
import { agents } from "../../src/knowledge/agents/all.ts";
import { parsePolicy, requirePolicy } from "../../src/knowledge/policy/load.ts";
import { sourceName, sourceOf } from "../../src/knowledge/policy/source.ts";
import { stockRules } from "../../src/knowledge/policy/stock.ts";
import { policyToToml } from "../../src/knowledge/policy/to-toml.ts";
import { ask, payloadOf, policyWith } from "../support/guard.ts";
import { CLI, scratch } from "../support/scratch.ts";

const NO_APPLY = { "no-apply": 'deny = [{ effect = "run", commands = ["terraform apply"] }]' };
const NO_GEN = { "no-gen": 'deny = [{ effect = "write", paths = ["/gen/**"] }]' };
const NO_SQL = { "no-sql": 'deny = [{ effect = "write", paths = ["*.sql"] }]' };
const PARENT = "../platform/cerrojo.toml";
const EXTENDS = 'extends = ["../platform"]';

const answers = (repo, calls, more) =>
  Object.fromEntries(Object.keys(calls).map((call) => [call, ask(repo, call, more).answer]));
const expectAnswers = (repo, calls, more) => expect(answers(repo, calls, more)).toEqual(calls);
const idsIn = (repo) => requirePolicy(repo.host(), repo.root).rules.map(({ id }) => id);

function pin(repo, options = {}) {
  const plan = planPin(repo.host(), repo.at("cerrojo.toml"), options);
  applyEdits(plan.edits, repo.root);
  return plan;
}

function extending(top = "") {
  const parent = policyWith({ ...NO_APPLY, ...NO_GEN });
  const repo = scratch({ "cerrojo.toml": policyWith({}, `${EXTENDS}\n${top}`), [PARENT]: parent, "gen/a.ts": "" });
  pin(repo);
  repo.commit();
  return repo;
}

describe("packs", () => {
  test("the short policy of init holds the chosen stock rules, fitted to the project", () => {
    const facts = { defaultBranch: "trunk", sharedEnvFiles: ["/.env.test"], committedEnvFiles: ["/web/.env"] };
    const chosen = stockRules(facts).filter(({ id }) => id !== "no-skipping-hooks");
    const text = policyToToml({ agents: ["claude"], ...withPacks(chosen, facts) });
    const substance = (policy) =>
      Object.fromEntries(
        parsePolicy(policy, "/cerrojo.toml").policy.rules.map(({ at, origin, ...rule }) => [rule.id, rule]),
      );
    expect(text.split("\n").length).toBeLessThan(15);
    expect(substance(text)).toEqual(substance(policyToToml({ agents: [], rules: chosen })));
  });

  test("off takes one rule away, or opens it to a script, and a refusal names the pack", () => {
    const off = `[{ rule = "no-skipping-hooks", because = "No." }, { rule = "no-force-push", via = ["pages.sh"], because = "Pages." }]`;
    const repo = scratch({
      "cerrojo.toml": policyWith({}, `use = ["git"]\noff = ${off}`),
      "pages.sh": "git push -f origin a",
    });
    expectAnswers(repo, { "git commit -nm a": "pass", "sh pages.sh": "pass", "git push -f origin a": "deny" });
    expect(ask(repo, "git push origin HEAD:master").reason).toContain("(cerrojo.toml:2, from pack git)");
  });

  test("the lab unticks and ticks a pack's rule through off", () => {
    const toggled = (text) =>
      withRuleToggled(text, parsePolicy(text, "/p").policy, { id: "no-force-push", say: "No." });
    const text = 'version = 1\nuse = ["git"]\n';
    expect(parsePolicy(toggled(text), "/p").policy.rules.map(({ id }) => id)).not.toContain("no-force-push");
    expect(toggled(toggled(text))).toBe(text);
  });
});

describe("extends", () => {
  test.each([
    ["npm:@a/b@^2:strict.toml", undefined, "npm:@a/b@^2:strict.toml"],
    ["./base", "npm:@a/b", "npm:@a/b:base/cerrojo.toml"],
    ["../x.toml", "git+ssh://git@h/r.git#v1:a/b.toml", "git+ssh://git@h/r.git#v1:x.toml"],
    ["../x.toml", "npm:a", undefined],
    ["~/x.toml", "npm:a", undefined],
    ["npm:a@file:../b", undefined, undefined],
    ["git+--upload-pack=x", undefined, undefined],
    ["https://example.com/cerrojo.toml", undefined, undefined],
  ])("%s in %s names %s", (typed, from, name) => {
    const source = sourceOf(typed, from && sourceOf(from));
    expect(source && sourceName(source)).toBe(name);
  });

  test("the pin holds without the neighbour, and is protected", () => {
    const repo = extending();
    expectAnswers(repo, {
      "echo > cerrojo.lock": "ask",
      [`echo > ${PARENT}`]: "ask",
      "cerrojo sync --update": "ask",
      "cerrojo sync": "pass",
    });
    repo.write({ "../platform": null });
    expect(pin(repo).edits).toEqual([]);
    const [, line] = /cerrojo\.lock:(\d+), from \.\.\/platform\/cerrojo\.toml/.exec(ask(repo, "rm gen/a.ts").reason);
    expect(repo.read("cerrojo.lock").split("\n")[line]).toBe('id = "no-gen"');
  });

  test("a plain sync takes a neighbour's new rule, but only an update drops one", () => {
    const repo = extending();
    repo.write({ [PARENT]: policyWith({ ...NO_APPLY, ...NO_GEN, ...NO_SQL }) });
    pin(repo);
    repo.write({ [PARENT]: policyWith(NO_SQL) });
    expect([pin(repo).notices.length, idsIn(repo)]).toEqual([1, ["no-apply", "no-gen", "no-sql"]]);
    repo.cerrojo(["sync"]);
    expect(repo.cerrojo(["sync", "--update"]).stdout).toMatch(/drops +no-apply.*terraform apply/s);
    expect(idsIn(repo)).toEqual(["no-sql"]);
  });

  test.each([
    [{ [PARENT]: policyWith({}, 'extends = ["../repo"]') }, /cerrojo\.toml:2: .* cycle/],
    [{ "cerrojo.toml": policyWith({}, 'extends = ["../nowhere"]') }, /cerrojo\.toml:2: .* no such file/],
    [{ "cerrojo.toml": policyWith(NO_APPLY, EXTENDS) }, /cerrojo\.toml:3: Two rules have the id `no-apply`/],
    [{ [PARENT]: "version = 1\nmod = 1" }, /cerrojo\.toml:2: \.\.\/platform\/cerrojo\.toml:2: There is no key/],
    [{ "cerrojo.lock": "version = 2" }, /later cerrojo/],
  ])("%j is an error, and the last good policy stays", (files, message) => {
    const repo = extending();
    repo.write(files);
    expect(() => pin(repo, { update: true })).toThrow(message);
    expectAnswers(repo, { "terraform apply": "deny", "touch a": "pass" });
  });

  test("the remembered policy includes its parents", () => {
    const repo = scratch({ a: "" });
    repo.write({ "cerrojo.toml": policyWith({}, EXTENDS), [PARENT]: policyWith(NO_APPLY) });
    repo.cerrojo(["sync"]);
    repo.git("stash", "-u");
    expectAnswers(repo, { "terraform apply": "deny", "touch b": "pass" });
  });

  test("parents may share a parent, in any text, and their watch mode is not inherited", () => {
    const say = "''' \\ \"\"\" é";
    const repo = scratch({
      "cerrojo.toml": policyWith({}, 'use = ["git"]\nextends = ["a.toml", "b.toml"]'),
      "a.toml": policyWith({}, 'mode = "watch"\nuse = ["git"]\nextends = ["base.toml"]'),
      "b.toml": policyWith({}, 'extends = ["./base.toml"]'),
      "base.toml": `\uFEFFversion = 1\r\n[[rule]]\r\nid = "x"\r\nsay = ${JSON.stringify(say)}`,
    });
    pin(repo);
    repo.write({ "cerrojo.lock": repo.read("cerrojo.lock").replaceAll("\n", "\r\n") });
    const { mode, rules } = requirePolicy(repo.host(), repo.root);
    expect([mode, rules.length, rules.at(-1).say, pin(repo).edits]).toEqual(["enforce", 5, say, []]);
  });

  test("a package comes from the user's registry, and none of its scripts runs", async () => {
    const manifest = { name: "rules", version: "2.1.0", scripts: { prepack: "exit 1", prepare: "exit 1" } };
    const repo = scratch({
      "cerrojo.toml": policyWith({}, 'extends = ["npm:rules@^2"]'),
      "../package/package.json": JSON.stringify(manifest),
      "../package/cerrojo.toml": policyWith(NO_APPLY),
    });
    const archive = execFileSync("tar", ["-cz", "package"], { cwd: repo.top });
    const server = http.createServer(({ url }, response) => {
      const versions = { "2.1.0": { ...manifest, dist: { tarball: `${registry}/rules.tgz` } } };
      response.end(url.endsWith(".tgz") ? archive : JSON.stringify({ name: "rules", versions }));
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const registry = `http://127.0.0.1:${server.address().port}`;
    repo.write({ "~/.npmrc": `registry=${registry}\nupdate-notifier=false\n` });
    await promisify(execFile)(process.execPath, [CLI, "sync"], { cwd: repo.root, env: repo.env }).finally(() =>
      server.close(),
    );
    expect([idsIn(repo), repo.read("cerrojo.lock")]).toEqual([
      ["no-apply"],
      expect.stringContaining('pinned = "2.1.0"'),
    ]);
  });
});

describe("a subfolder's policy", () => {
  const monorepo = (rules, top = "") =>
    scratch({
      "cerrojo.toml": policyWith(NO_GEN),
      "apps/pay/cerrojo.toml": policyWith(rules, top),
      ...{ "apps/pay/db/a.sql": "a\n", "apps/pay/b.py": "", "apps/payroll/a.sql": "a\n", "gen/a.ts": "" },
    });

  test("governs its files and the programs that run there, and nothing else", () => {
    expectAnswers(monorepo({ ...NO_SQL, ...NO_APPLY }), {
      "echo >> apps/pay/db/a.sql": "deny",
      "rm -r apps": "deny",
      "find . -name '*.sql' -delete": "deny",
      'echo > "apps/pay/$(date +%s).sql"': "ask",
      "cd apps/pay && terraform apply": "deny",
      "terraform -chdir=apps/pay apply": "deny",
      "echo > apps/pay/b.py; terraform apply": "pass",
      "cp apps/pay/db/a.sql apps/payroll/a.sql": "pass",
    });
  });

  test("opens nothing, and an agent neither removes nor adds one unasked", () => {
    const repo = monorepo({}, 'mode = "watch"\noff = [{ rule = "no-gen", because = "Mine." }]');
    const calls = { "rm ../../gen/a.ts": "deny", "rm cerrojo.toml": "ask", "touch db/cerrojo.toml": "ask" };
    expectAnswers(repo, calls, { from: repo.at("apps/pay") });
  });

  test("that is broken closes only its own folder, and a scratch clone can be removed", () => {
    const repo = monorepo({}, "junk");
    repo.git("clone", "-q", ".", "clone");
    expectAnswers(repo, {
      "echo > apps/pay/b.py": "deny",
      "cat apps/pay/b.py": "pass",
      "touch c": "pass",
      "rm -rf clone": "pass",
    });
  });

  test("holds in git's hooks and in CI, which takes it and its pin from the base", () => {
    const repo = monorepo({}, 'extends = ["../../../platform"]');
    repo.write({ [PARENT]: policyWith(NO_SQL) });
    expect(repo.cerrojo(["sync"]).status).toBe(0);
    repo.commit();
    repo.git("switch", "-qc", "work");
    repo.write({ "apps/pay/db/a.sql": "b\n" });
    repo.git("add", "-A");
    expect(repo.cerrojo(["guard", "pre-commit"], { env: { CLAUDECODE: "1" } }).stdout).toContain("Rule no-sql");
    repo.commit({ "apps/pay/cerrojo.toml": null, "apps/pay/cerrojo.lock": null });
    expect(repo.cerrojo(["guard", "ci", "--base", "main"])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("Rule no-sql"),
    });
  });
});

describe("policies for every project", () => {
  const PERSONAL = "~/.config/cerrojo/cerrojo.toml";

  test("a personal one holds from each repository's top, whatever the project says, and is protected", () => {
    const off = 'mode = "watch"\noff = [{ rule = "no-gen", because = "No." }]';
    const repo = scratch({ "cerrojo.toml": policyWith({}, off), [PERSONAL]: policyWith(NO_GEN) });
    repo.git("init", "-q", "../other");
    expectAnswers(repo, {
      ...{ "touch gen/a": "deny", "touch src/gen/a": "pass", "touch ../other/gen/a": "deny" },
      ...{ [`rm ${PERSONAL}`]: "ask", "rm -r ~/.config": "ask", "touch ~/.config/a": "pass" },
    });
    expect(repo.cerrojo(["sync", "--show"]).stdout).toContain(`# ${PERSONAL}:3, the personal policy\n[[rule]]`);
  });

  test("its sentences reach each agent's own instructions, and leave with uninstall", () => {
    const repo = scratch({
      [PERSONAL]: policyWith(NO_GEN, 'agents = ["claude", "codex", "gemini", "copilot"]'),
      "~/.codex/AGENTS.md": "Mine.\n",
    });
    const told = () =>
      agents.filter((agent) => agent.context(repo.session()).start.some(({ text }) => text.includes("Never do that.")));
    expect(repo.cerrojo(["sync", "--user"]).status).toBe(0);
    expect(
      told()
        .map(({ name }) => name)
        .sort(),
    ).toEqual(["claude", "codex", "copilot", "gemini"]);
    repo.cerrojo(["uninstall", "--user"]);
    expect([told(), repo.read("~/.codex/AGENTS.md")]).toEqual([[], "Mine.\n"]);
  });

  test("the guard's cache of policies notices a change of one letter", () => {
    const long = (program) =>
      policyWith({ a: `deny = [{ effect = "run", commands = ["${program}"] }]` }, "#".repeat(2000));
    const repo = scratch({ [PERSONAL]: long("aa") });
    const refuses = () =>
      repo.cerrojo(["guard"], { input: payloadOf("aa", repo.root) }).stdout.includes("cerrojo.toml:3");
    expect([refuses(), refuses(), fs.readdirSync(repo.at("~/.cerrojo/cache")).join()]).toEqual([
      true,
      true,
      expect.stringContaining("policy-"),
    ]);
    repo.write({ [PERSONAL]: long("ab") });
    expect(refuses()).toBe(false);
  });

  test("it leaves no file in a folder that is no repository", () => {
    const repo = scratch({ [PERSONAL]: policyWith(NO_GEN) }, { git: false });
    expect([ask(repo, "touch gen/a").answer, fs.readdirSync(repo.root)]).toEqual(["deny", []]);
  });

  test("an organisation's lies beside its guard, and no exception reaches it", () => {
    const until = { "no-apply": new Date(Date.now() + 60_000).toISOString() };
    const repo = scratch({
      "../managed/cerrojo.toml": policyWith(NO_APPLY),
      ".git/cerrojo/exceptions.json": JSON.stringify({ version: 1, until }),
    });
    expectAnswers(
      repo,
      { "terraform apply": "deny", "rm ../managed/cerrojo.toml": "deny" },
      { managedFolder: repo.managedDir },
    );
    expect(repo.cerrojo(["explain", "--managed-dir", repo.managedDir, "terraform apply"]).stdout).toContain("no-apply");
  });
});
