import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { ciCommand } from "../../src/analysis/install/locks/launcher.ts";
import { installedRungs } from "../../src/analysis/install/rungs.ts";
import { parseYaml } from "../../src/syntax/formats/yaml.ts";
import { payloadOf } from "../support/guard.ts";
import { hasClient } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";
import { policyOf, RULES, shell, TOKEN } from "./support.ts";

const AGENT = { CLAUDECODE: "1" };
const CONTRACT = "api/contract/orders.json";
const checked = (when) =>
  `[[rule]]\nid = "total"\nsay = "Keep total."\ncheck = "echo ran >> ../runs; grep total api.js"\nwhen = ${when}\n`;

function synced(files = {}, rules = RULES) {
  const repo = scratch(
    { "cerrojo.toml": policyOf(rules), [CONTRACT]: "{}\n", "api.js": "total\n", ...files },
    { name: "mi año" },
  );
  expect(repo.cerrojo(["sync"]).status).toBe(0);
  repo.commit();
  shell(repo, "git init -q --bare ../origin && git remote add origin ../origin && git push -q --no-verify origin main");
  return repo;
}

const expectRefusal = ({ status, output }, text) => {
  expect(output).toContain(text);
  expect(status).toBe(1);
};

describe("git's hooks", () => {
  test("hold agents to every rule, and people to those with `people`", () => {
    const repo = synced();
    repo.write({ [CONTRACT]: "[]\n" });
    expectRefusal(shell(repo, "git commit -am Change", AGENT), `would write ${CONTRACT}`);
    expectRefusal(shell(repo, "git commit -am Change", { CODEX_THREAD_ID: "1" }), "Rule frozen");
    expect(shell(repo, "git commit -am Change").status).toBe(0);
    repo.write({ "src/señal.js": `const key = "${TOKEN}";\n` });
    const secret = shell(repo, "git add -A && git commit -m Key");
    expectRefusal(secret, "src/señal.js, which holds a secret");
    expect(secret.output).not.toContain(TOKEN);
  });

  test("pass an edit beside an old secret, a move of it, and a merge of a protected change", () => {
    const repo = synced({ "old.js": `"${TOKEN}"\nb\nc\nd\n` });
    expect(shell(repo, "git mv old.js new.js && echo e >> new.js && git commit -am Move", AGENT).status).toBe(0);
    shell(repo, `git switch -c theirs HEAD~1 && echo x > ${CONTRACT} && git commit -am Theirs && git switch main`);
    expect(shell(repo, "git merge --no-commit theirs && git commit -m Merge", AGENT).status).toBe(0);
  });

  test("refuse a forced push and an outgoing secret, and leave the refs for the team's own hook", () => {
    const repo = synced({ ".git/hooks/pre-push": { executable: "#!/bin/sh\ncat > ../refs\n" } });
    expect(shell(repo, "git commit --allow-empty -m One && git push origin main", AGENT).status).toBe(0);
    expect(repo.read("../refs")).toMatch(/^refs\/heads\/main \w+ refs\/heads\/main \w+\n$/);
    expectRefusal(shell(repo, "git push -f origin HEAD~1:main", AGENT), "Rule no-force-push");
    expect(shell(repo, "git push -f origin HEAD~1:main").status).toBe(0);
    repo.commit({ ".env": "A=1\n" });
    repo.commit({ ".env": null });
    expectRefusal(shell(repo, "git push origin HEAD:topic"), "would commit .env");
  });

  test("run the checks of their moment, and pass a branch from before the policy", () => {
    const repo = synced({}, checked('["commit"]'));
    expectRefusal(
      shell(repo, "echo sum > api.js && git commit -am Rename", AGENT),
      "grep total api.js`, ended with status 1",
    );
    expect(shell(repo, "git rm -rq cerrojo.toml .cerrojo && git commit -am Old", AGENT).status).toBe(0);
  });

  const managers = {
    husky: [{ ".husky/pre-commit": "echo theirs ran\n" }, "husky"],
    lefthook: [{ "lefthook.yml": "pre-commit:\n  jobs:\n    - run: echo theirs ran\n" }, "lefthook install"],
    "core.hooksPath": [
      { ".githooks/pre-commit": { executable: "#!/bin/sh\necho theirs ran\n" } },
      "git config core.hooksPath .githooks",
    ],
  };
  for (const [name, [files, activate]] of Object.entries(managers)) {
    test.skipIf(name !== "core.hooksPath" && !hasClient(name))(`go through ${name}, beside the team's own`, () => {
      const repo = synced(files);
      const env = {
        ...AGENT,
        PATH: `${path.join(process.env.CLIENTS ?? "", "node_modules/.bin")}:${process.env.PATH}`,
      };
      const state = () => installedRungs(repo.host(), repo.root).gitHooks["pre-push"];
      expect(state()).toMatchObject({ file: repo.at(".git/hooks/pre-push"), active: true });
      shell(repo, activate, env);
      expect(state()).toMatchObject({ wired: true, active: true });
      expect(repo.cerrojo(["sync", "--check"]).status).toBe(0);
      expect(shell(repo, "echo a > a && git add a && git commit -m A", env)).toMatchObject({
        status: 0,
        output: expect.stringContaining("theirs ran"),
      });
      expect(shell(repo, "git push -u origin main", env).status).toBe(0);
      expectRefusal(shell(repo, "git push -f origin HEAD~1:main", env), "Rule no-force-push");
      expectRefusal(shell(repo, "echo A=1 > .env && git add .env && git commit -m Env", env), "would commit .env");
      expectRefusal(shell(repo, `git reset -q && git rm -q ${CONTRACT} && git commit -m Drop`, env), "Rule frozen");
    });
  }
});

describe("the CI command", () => {
  const judged = (repo, commits) => {
    repo.git("switch", "-q", "-C", "topic", "main");
    for (const files of commits) repo.commit(files);
    return shell(repo, ciCommand("origin/main"));
  };

  test("judges a branch by its base's policy and guard", () => {
    const repo = synced({}, RULES + checked('["ci"]'));
    expect(judged(repo, [{ [CONTRACT]: "[]" }, { [CONTRACT]: "{}\n", "a.js": "a" }]).status).toBe(0);
    expectRefusal(judged(repo, [{ "a.js": TOKEN }, { "a.js": "a" }]), "a.js, which holds a secret");
    expectRefusal(judged(repo, [{ [CONTRACT]: "[]" }]), "Rule frozen");
    expectRefusal(judged(repo, [{ "api.js": "sum" }]), "Rule total");
    const weaker = {
      "cerrojo.toml": "version = 1\n",
      ".cerrojo/guard.cjs": ";",
      ".cerrojo/guard.sh": "",
      ".cerrojo/ci.sh": "",
    };
    const approved = judged(repo, [weaker, { [CONTRACT]: "[]" }]);
    expectRefusal(approved, "Rule frozen");
    expect(approved.output).toContain("changes the policy or the guard");
  });

  test("runs in the workflows: the rules with the base checked out, the checks on the branch", () => {
    const repo = synced({}, RULES + checked('["ci"]'));
    judged(repo, [{ [CONTRACT]: "[]", "api.js": "sum" }]);
    const job = (name, BASE = "origin/main") => {
      const { steps } = parseYaml(repo.read(`.github/workflows/${name}.yml`)).value.jobs[name];
      return shell(repo, `set -e\n${steps.at(-1).run}`, { BASE, HEAD: "topic" });
    };
    expectRefusal(job("cerrojo-checks"), "Rule total");
    repo.git("switch", "-q", "main");
    expectRefusal(job("cerrojo"), "Rule frozen");
    expect(job("cerrojo", "main~1")).toMatchObject({ status: 0, output: expect.stringContaining("no policy yet") });
    expect(job("cerrojo", "origin/none").status).not.toBe(0);
  });

  test("fails when it cannot see the base", () => {
    const repo = synced();
    expect(shell(repo, ciCommand("origin/none")).status).toBe(2);
    expect(repo.cerrojo(["guard", "ci", "--base", "none"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("full history"),
    });
  });
});

test("the message of a commit that changes no file is judged at the push", () => {
  const rule = '[[rule]]\nid = "wip"\nsay = "No WIP."\ndeny = [{ effect = "commit", message = "WIP" }]\n';
  const repo = synced({}, rule);
  expectRefusal(shell(repo, "git commit -q --allow-empty --no-verify -m WIP && git push origin main", AGENT), "wip");
});

test("the stop and the push wait for input that arrives late", () => {
  const repo = synced({ "api.js": "sum\n" }, checked('["stop", "push"]'));
  const late = (input, args) => shell(repo, `(sleep 0.5; echo ${input}) | sh .cerrojo/guard.sh ${args}`, AGENT);
  expect(JSON.parse(late("{}", "stop --agent claude").stdout).decision).toBe("block");
  expectRefusal(late("refs/heads/main $(git rev-parse HEAD) refs/heads/new 0", "pre-push origin"), "Rule total");
});

test("at its stop, an agent is sent back while it makes changes, three times at most", () => {
  const repo = synced({}, checked('["stop"]'));
  const { command } = JSON.parse(repo.read(".claude/settings.json")).hooks.Stop[0].hooks[0];
  const run = (payload) => shell(repo, command, { CLAUDE_PROJECT_DIR: repo.root }, JSON.stringify(payload));
  const stop = (text, again = true) => {
    if (text) repo.write({ "api.js": text });
    return JSON.parse(run({ stop_hook_active: again }).stdout);
  };
  expect([stop(undefined, false), stop(undefined, false), repo.read("../runs")]).toEqual([{}, {}, "ran\n"]);
  const rounds = [stop("a", false), stop("bb"), stop("ccc"), stop("dddd")];
  expect(rounds.map(({ decision }) => decision)).toEqual(["block", "block", "block", undefined]);
  expect(rounds[0].reason).toContain("Rule total: Keep total.");
  expect(rounds[3].systemMessage).toContain("a check that fails");
  expect([stop("e", false).decision, stop().decision, stop("total")]).toEqual(["block", undefined, {}]);
  repo.write({ "api.js": "sum" });
  expect(JSON.parse(run({ loop_count: 0 }).stdout).followup_message).toContain("Rule total");
  for (const folder of [".cerrojo", ".git/cerrojo"]) fs.rmSync(repo.at(folder), { recursive: true });
  expect(run({}).status).toBe(1);
});

test("Node starts without the extra certificates, and the guard still knows their variable", () => {
  const repo = synced();
  const { command } = JSON.parse(repo.read(".claude/settings.json")).hooks.PreToolUse[0].hooks[0];
  const env = { CLAUDE_PROJECT_DIR: repo.root, NODE_EXTRA_CA_CERTS: repo.at(".cerrojo/none.pem") };
  const { output } = shell(repo, command, env, payloadOf('touch "$NODE_EXTRA_CA_CERTS"', repo.root));
  expect(output).toContain("change .cerrojo/none.pem");
  // Node warns of a file that it cannot read.
  expect(output).not.toContain("Warning");
});

test("the launcher finds a version manager's Node, and refuses with the remedy when the guard cannot run", () => {
  const repo = synced();
  const { command } = JSON.parse(repo.read(".claude/settings.json")).hooks.PreToolUse[0].hooks[0];
  const payload = { hook_event_name: "PreToolUse", cwd: repo.root, tool_name: "Bash", tool_input: { command: "ls" } };
  const call = (env) => shell(repo, command, { CLAUDE_PROJECT_DIR: repo.root, ...env }, JSON.stringify(payload));
  expect(call()).toMatchObject({ status: 0, output: "" });
  repo.write({
    "~/bin/sh": { link: "/bin/sh" },
    "~/.nvm/versions/node/v22.1.0/bin/node": { executable: "#!/bin/sh\necho nvm\nexit 80\n" },
  });
  expect(call({ PATH: repo.at("~/bin") })).toMatchObject({ status: 0, output: "nvm\n" });
  repo.write({ ".git/cerrojo": null });
  for (const damage of [{ ".cerrojo/guard.cjs": "}" }, { ".cerrojo/guard.cjs": "" }, { ".cerrojo": null }]) {
    repo.write(damage);
    const { status, output } = call();
    expect([status, output.includes("cerrojo sync")]).toEqual([2, true]);
  }
});
