import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { judgeFinishedWork } from "../../src/apps/guard/after/finished-work.ts";
import { respondAfter } from "../../src/apps/guard/after/respond-after.ts";
import { conversationFolder } from "../../src/apps/guard/conversation.ts";
import { readLog } from "../../src/apps/guard/log.ts";
import { protocols } from "../../src/knowledge/agents/protocols.ts";
import { bindingPolicies } from "../../src/knowledge/policy/binding.ts";
import * as scanner from "../../src/syntax/formats/secrets.ts";
import { sync } from "../install/support.ts";
import { answerIn, policyWith, respondIn } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";

const RULES = {
  "no-utcnow": 'instead = "Use now(UTC)."\ndeny = [{ effect = "add", text = ["utcnow("], paths = ["*.py"] }]',
  frozen: 'deny = [{ effect = "write", paths = ["contract/**", ".env"] }]',
};
const SETTINGS = ".claude/settings.json";
const FILES = {
  [SETTINGS]: JSON.stringify({
    hooks: { PostToolUse: [{ hooks: [{ command: "cerrojo guard after" }] }] },
  }),
  "a.py": "old = utcnow()\n",
  "b.py": "x = 1\n",
  "contract/api.json": "{}\n",
  ".gitignore": ".env\nout/\n",
};
const ADD = "echo 'y = utcnow()' >> b.py";

/** A conversation in a new project. The guard is shown `command`, and `really` is what then happens. */
function talk(rules = RULES, files = {}, top = "") {
  const repo = scratch({ ...FILES, ...files, "cerrojo.toml": policyWith(rules, top) });
  const sh = (command, cwd = repo.root) => {
    const { status, stderr } = spawnSync("sh", ["-c", command], { cwd, env: repo.env, encoding: "utf8" });
    expect(status, stderr).toBe(0);
  };
  const payload = { session_id: "one", tool_name: "Bash" };
  const gitStatuses = [];
  const counting = (host = repo.host()) => ({
    ...host,
    repository(path) {
      const found = host.repository(path);
      const git = (args, input) => {
        if (args[0] === "status") gitStatuses.push(args);
        return found.git(args, input);
      };
      return found && { ...found, git };
    },
  });
  function call(command, really = command, { cwd = repo.root, meanwhile, ...more } = {}) {
    const fields = { ...payload, cwd, tool_input: { command }, ...more };
    const before = JSON.stringify({ ...fields, hook_event_name: "PreToolUse" });
    const { answer } = answerIn(respondIn(repo, before, { looksAfter: true, host: counting() }));
    if (answer === "deny") return "refused";
    meanwhile?.();
    sh(really, cwd);
    const registered = protocols.find(({ agent }) => agent === "claude");
    const after = JSON.stringify({ ...fields, hook_event_name: "PostToolUse" });
    const { stdout, stderr } = respondAfter(after, { registered, host: counting(), cwd, scanner, deadlineMs: 60_000 });
    expect(stderr).toBe("");
    return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
  }
  function finish() {
    const host = repo.host();
    const conversation = conversationFolder(host, repo.root, payload);
    return judgeFinishedWork(host, bindingPolicies(host, [repo.root]), repo.root, conversation);
  }
  const opaque = (really, more) => call("some-tool", really, more);
  return {
    repo,
    sh,
    call,
    opaque,
    finish,
    gitStatuses,
    unfinished: () =>
      finish()
        .flatMap(({ broken }) => broken)
        .join("\n"),
  };
}

describe("the guard's own files, after a call that it could not read", () => {
  const hooks = { PreToolUse: [{ hooks: [{ command: "cerrojo guard" }] }], ...JSON.parse(FILES[SETTINGS]).hooks };
  const own = { ".cerrojo/guard.cjs": "a", [SETTINGS]: JSON.stringify({ model: "a", hooks }) };
  test.each([
    ["sed -i s/utcnow/other/ cerrojo.toml", /policy-edit.*change cerrojo\.toml/s],
    [`sed -i '1a mode = "watch"' cerrojo.toml`, /policy-edit/],
    ["echo b > .cerrojo/guard.cjs", /guard-is-for-people.*change \.cerrojo\/guard\.cjs/s],
    [`sed -i s/PreToolUse/Other/ ${SETTINGS}`, /guard-is-for-people/],
    [`sed -i 's/"a"/"b"/' ${SETTINGS}; sed -i 's/ = /=/' cerrojo.toml`, /^$/],
  ])("%s", (really, told) => expect(talk(RULES, own).opaque(really)).toMatch(told));

  test("`sync` may change them, and so may a call that a person approved", () => {
    const { call } = talk(RULES, own);
    expect(call("npx cerrojo sync", "echo b > .cerrojo/guard.cjs")).toBe("");
    expect(call("some-tool; echo '# a' >> cerrojo.toml", "echo '# a' >> cerrojo.toml")).toBe("");
  });
});

describe("somebody else's change during a call", () => {
  test("is left out if another conversation made it", () => {
    const { repo, sh, opaque } = talk({ asked: 'ask = [{ effect = "write", paths = ["b.py"] }]' });
    const other = { hook_event_name: "PreToolUse", session_id: "two", cwd: repo.root, tool_name: "Write" };
    const meanwhile = () => {
      sh("sleep 0.02");
      respondIn(repo, JSON.stringify({ ...other, tool_input: { file_path: "b.py", content: "y = 2\n" } }));
    };
    expect(opaque("echo 'y = 2' > b.py", { meanwhile })).toBe("");
    expect(opaque("echo 'y = 3' > b.py", { meanwhile })).toContain("Rule asked");
  });

  test("cannot be ruled out in a long call, and the agent is told so", () => {
    const meanwhile = () => vi.setSystemTime(Date.now() + 60_000);
    const told = talk().opaque(ADD, { meanwhile });
    vi.useRealTimers();
    expect(told).toMatch(/or somebody else's edit.*for 6\d s.*Take back only what your call did/s);
  });
});

describe("after a call that the guard could not read", () => {
  test("the agent is told the file, the line and what to do, and nothing is undone", () => {
    const { repo, opaque } = talk();
    expect(opaque(ADD)).toMatch(
      /Rule no-utcnow .*\n.*add `utcnow\(`, at b\.py:2: `y = utcnow\(\)`\.\nInstead: Use now/,
    );
    expect(repo.read("b.py")).toContain("utcnow");
    expect(readLog(repo.host(), repo.root).entries).toMatchObject([{ outcome: "found", rule: "no-utcnow" }]);
    expect(opaque("echo 'z = 2' >> b.py")).toBe("");
  });

  test.each([
    ["a new file with an odd name", "", "echo 'utcnow()' > '-año 1.py'", "-año 1.py:1"],
    ["a file that a person had changed", "echo 'mine = utcnow()' >> b.py", ADD, "b.py:3"],
    [
      "a change that the call also commits",
      "",
      `${ADD} && git commit -qam One && git commit -q --allow-empty -m Two`,
      "b.py:2",
    ],
    ["a change on a new branch", "", `git switch -qc topic && ${ADD}`, "b.py:2"],
    [
      "a change that keeps the size and the time",
      "echo 'y = abcnow()' >> b.py",
      "cp -p b.py ../b; sed -i s/abc/utc/ b.py; touch -r ../b b.py",
      "b.py:2",
    ],
    ["a protected file", "", "echo 1 > contract/api.json", "write contract/api.json"],
    ["a protected folder that is moved", "", "mv contract elsewhere", "delete contract/api.json"],
    [
      "a folder that is moved into a protected one",
      "mkdir d; echo 1 > d/f; sleep 0.02",
      "mv d contract",
      "write contract/d/f",
    ],
    ["a protected file that git ignores", "echo A=1 > .env", "echo A=2 > .env", "write .env"],
  ])("it finds %s", (_name, person, really, told) => {
    const { sh, opaque } = talk();
    sh(person);
    expect(opaque(really)).toContain(told);
  });

  const OTHER = `git switch -qc other; ${ADD}; echo 1 > contract/api.json; echo 1 > contract/new; git add -A; git commit -qm Other; git switch -q main`;
  test.each([
    ["what was there before", `${ADD}; echo 1 > contract/api.json`, "echo 'z = 2' >> b.py; touch contract/api.json"],
    ["a person's new file", "echo 'utcnow()' > c.py", "echo 'z = 2' >> c.py"],
    ["a person's work that it commits", `${ADD}; echo 1 > contract/new`, "git add -A; git commit -qm Work"],
    ["a file that it only moves", "", "mv a.py moved.py"],
    ["a change of branch", OTHER, "git switch -q other; echo 'z = 2' >> b.py"],
    ["a pull", OTHER, "git pull -q --ff-only . other"],
    ["a pull and then a commit", OTHER, "git pull -q --ff-only . other; echo 1 > n; git add n; git commit -qm N"],
    ["a merge that is not committed", OTHER, "git merge -q --squash other"],
    ["a merge with a conflict", `${OTHER}; echo 'q = 1' >> b.py; git commit -qam Main`, "! git merge other"],
    ["a reset", `${ADD}; git rm -q contract/api.json; git commit -qam Person; sleep 0.02`, "git reset -q HEAD~"],
    ["a file that is no longer ignored", "mkdir out; echo 'utcnow()' > out/x.py; sleep 0.02", "echo .env > .gitignore"],
    ["a file that it restores", "echo 1 > contract/api.json", "git restore contract"],
    ["installed packages", "", "mkdir -p venv/lib; echo 'utcnow()' > venv/lib/x.py"],
    ["a stash that it takes and gives back", `${ADD}; echo 1 > contract/api.json`, "git stash -q; git stash pop -q"],
  ])("it is not blamed for %s", (_name, person, really) => {
    const { sh, opaque, unfinished } = talk();
    sh(person);
    expect([opaque(really), unfinished()]).toEqual(["", ""]);
  });

  test("nor for a stash of someone's that it applies", () => {
    const { sh, call } = talk();
    sh(`${ADD}; git stash -q`);
    expect(call("git stash pop -q && some-tool", "git stash pop -q")).toBe("");
  });

  test("nor for what changed while the call waited for approval", () => {
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 600_000 });
    const told = [100, 700_000].map((duration_ms) => talk().opaque(ADD, { duration_ms }));
    vi.useRealTimers();
    expect(told).toEqual(["", expect.stringContaining("b.py:2")]);
  });

  test("an ask is told once, and not at all when a person has approved the call", () => {
    const { call, opaque, unfinished } = talk({ asks: 'ask = [{ effect = "write", paths = ["contract/**"] }]' });
    expect(call("echo 1 > contract/api.json; some-tool", "echo 1 > contract/api.json")).toBe("");
    expect([opaque("echo 2 > contract/api.json"), unfinished()]).toEqual([expect.stringContaining("approval"), ""]);
  });

  test("a rule's own script may do it, through any program", () => {
    const rules = { generated: `${RULES.frozen}\nunless-via = ["gen.sh"]` };
    const { call, opaque } = talk(rules, { "gen.sh": { executable: "#!/bin/sh\nsome-tool\n" } });
    expect(call("./gen.sh", "echo 1 > contract/api.json")).toBe("");
    expect(opaque("echo 2 > contract/api.json")).toContain("only through gen.sh");
  });

  test("a worktree is judged by its own files", () => {
    const { repo, sh, opaque } = talk();
    sh("git worktree add -q ../tree");
    expect(opaque(ADD, { cwd: repo.at("../tree") })).toContain("at b.py:2");
  });

  test("a subfolder's policy is registered from the top, and judges its own files", () => {
    const files = { "api/cerrojo.toml": policyWith(RULES), "api/c.py": "", ".claude/settings.json": null };
    const { repo, sh, opaque, unfinished } = talk({}, files, 'agents = ["claude"]');
    sync(repo);
    sh("echo 'mine = utcnow()' >> api/c.py");
    expect(opaque(`${ADD}; echo 'z = 2' >> api/c.py`)).toBe("");
    expect([opaque("echo 'utcnow()' >> api/c.py"), unfinished()]).toEqual(
      Array(2).fill(expect.stringContaining("c.py:3")),
    );
  });

  test("watch mode only logs", () => {
    const { repo, opaque, unfinished } = talk(RULES, {}, 'mode = "watch"');
    expect([opaque(ADD), unfinished(), readLog(repo.host(), repo.root).entries.length]).toEqual(["", "", 1]);
  });

  test("the agent may take its change back with git, but not a person's with it", () => {
    const { sh, call, opaque } = talk({ ...RULES, keep: 'deny = [{ effect = "discard-work" }]' });
    sh("echo 'mine = 1' >> a.py");
    opaque("echo 1 > contract/api.json; echo 'utcnow()' >> a.py");
    expect([call("git restore contract/api.json"), call("git restore a.py")]).toEqual(["", "refused"]);
  });

  test("a file that agents may not read is not copied", () => {
    const rules = {
      text: 'deny = [{ effect = "add", text = ["zzz"] }]',
      key: 'deny = [{ effect = "read", paths = ["*.pem"] }]',
    };
    const { repo, sh, opaque } = talk(rules);
    sh("echo hidden > key.pem; echo hidden > .env.local; echo plain > note");
    opaque("echo hidden >> key.pem");
    const folder = `${conversationFolder(repo.host(), repo.root, { session_id: "one" })}/texts`;
    expect(
      fs
        .readdirSync(folder)
        .filter((name) => name !== ".gitignore")
        .map((name) => repo.read(`${folder}/${name}`)),
    ).toEqual(["plain\n"]);
  });
});

describe("before the agent finishes", () => {
  test("a broken rule holds it until it is mended, and a commit does not hide it", () => {
    const { sh, call, opaque, unfinished } = talk();
    opaque(ADD);
    call("git commit -qam Work");
    expect(unfinished()).toContain("at b.py:2");
    call("sed -i s/utcnow/now/ b.py");
    expect(unfinished()).toBe("");
    sh("echo 'mine = utcnow()' >> b.py");
    expect(unfinished()).toBe("");
  });

  test("a person may mend it", () => {
    const { sh, opaque, unfinished } = talk();
    opaque(`${ADD}; echo 1 > contract/api.json`);
    sh("git restore b.py");
    expect(unfinished()).toMatch(/^Rule frozen[^\n]*\n[^\n]*$/);
  });

  const REQUIRE = {
    both: 'require = [{ paths = ["en.json"], with = ["es.json"] }]',
    secure: `require = [{ paths = ["*.sql"], if = "create table", then = "enable rls" }]`,
  };
  test.each([
    [["echo 2 > en.json"], "both"],
    [["echo 2 > en.json", "echo 2 > es.json"], ""],
    [["echo 2 > en.json", "person: echo 2 > es.json"], ""],
    [["echo 2 > en.json", "echo 1 > en.json"], ""],
    [["person: echo 2 > en.json", "echo 2 > other"], ""],
    [["echo 'create table a' > 1.sql"], "secure"],
    [["echo 'create table a' > 1.sql", "echo 'enable rls' >> 1.sql"], ""],
    [["echo 'create table a; enable rls' > 1.sql", "echo 'create table a' > 1.sql"], "secure"],
    [["echo a > 1.sql", "person: echo 'create table a' >> 1.sql", "echo b >> 1.sql"], ""],
  ])("require: %j", (steps, rule) => {
    const { sh, call, unfinished } = talk(REQUIRE, { "en.json": "1\n", "es.json": "1\n" });
    for (const step of steps) step.startsWith("person: ") ? sh(step.slice(8)) : expect(call(step)).toBe("");
    expect(unfinished().match(/^Rule (\w+)/)?.[1] ?? "").toBe(rule);
  });

  test("a check gets the files in its scope that the agent changed, and no others", () => {
    const { sh, call, opaque, finish } = talk({ lint: 'check = "lint {files}"\nscope = ["*.{py,pyi}"]' });
    sh("echo 1 >> a.py");
    call("echo 1 > notes.md");
    expect(finish()[0].checks).toEqual([]);
    call("echo 1 > new.py; mkdir out; echo 1 > out/ignored.py; echo 1 > gone.py");
    opaque("echo 1 >> b.py; rm gone.py");
    expect(finish()[0].checks.map(({ processes }) => processes[0].slice(4))).toEqual([["b.py", "new.py"]]);
  });
});

describe("the cost", () => {
  test.each([
    ["ls && git log -1 && grep -n x b.py", 0],
    ["echo 'z = 2' >> b.py", 0],
    ["date >> b.py", 0],
    ["node -e 0", 2],
  ])("`%s` takes %i of `git status`", (command, count) => {
    const { call, gitStatuses } = talk();
    call(command);
    expect(gitStatuses).toHaveLength(count);
  });

  test("a known write of text that is not known is judged afterwards", () => {
    expect(talk().call("date >> b.py", ADD)).toContain("b.py:2");
  });

  test.each([
    ['deny = [{ effect = "push" }, { effect = "delete", outside = true }, { effect = "read", paths = [".env"] }]', []],
    ['check = "true"', ["Stop"]],
    [RULES.frozen, ["PostToolUse", "PostToolUseFailure", "Stop"]],
  ])("`%s` registers %j", (rule, events) => {
    const { repo, opaque, gitStatuses } = talk({ rule }, { ".claude/settings.json": null }, 'agents = ["claude"]');
    sync(repo);
    const { hooks } = JSON.parse(repo.read(".claude/settings.json"));
    expect(Object.keys(hooks).filter((event) => !event.startsWith("Pre"))).toEqual(events);
    opaque("true");
    expect(gitStatuses.length > 0).toBe(events.includes("PostToolUse"));
  });
});
