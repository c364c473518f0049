import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { policyWith } from "../support/guard.ts";
import { hasProgram } from "../support/needs.ts";
import { HOOK, hooked, project } from "./support.ts";

/** It has one spelling, so few hooks are run. */
const TOOL_RULE = { "cerrojo.toml": policyWith({ a: 'deny = [{ effect = "tool", names = ["mcp__db__drop"] }]' }) };

function onEveryTool(script, handler) {
  const files = hooked(script, handler);
  return {
    ...TOOL_RULE,
    ...files,
    ".claude/settings.json": files[".claude/settings.json"].replace('r":"Bash', 'r":"*'),
  };
}

const fingerprint = ({ top }) =>
  execFileSync("sh", ["-c", "find . -printf '%p %m %l\\n' | sort; find . -type f -exec cksum {} + | sort"], {
    cwd: top,
    encoding: "utf8",
  });

const processesWith = (word) =>
  fs.readdirSync("/proc").filter((pid) => {
    try {
      return fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").includes(word);
    } catch {
      return false;
    }
  });

/** Seconds to sleep that no other process uses. */
const nap = (n) => `${600 + n}.${process.pid}`;

describe.runIf(hasProgram("bwrap") && hasProgram("jq"))("the team's hooks", () => {
  test("one that greps for a command leaks, with no rule written anywhere", () => {
    const { results, status } = project(hooked("grep -q 'git commit' && exit 2; exit 0")).report();
    expect(results).toMatchObject([
      { verdict: "leaks", rungs: { hook: "some" }, witness: { call: "git -C . commit -am Update", outcome: "runs" } },
    ]);
    expect(status).toBe(1);
  });

  test("one that exits 1 leaks", () => {
    const { first } = project(onEveryTool("grep -q drop && exit 1; exit 0")).report();
    expect(first).toMatchObject({ verdict: "leaks", message: expect.stringContaining("it exited 1") });
  });

  test("one that refuses everything over-blocks", () => {
    const { results, status } = project(hooked("exit 2")).report();
    expect([status, results]).toMatchObject([1, [{ verdict: "over-blocks", witness: { call: "git status" } }]]);
  });

  test("one that works holds, and the drills show what opens it", () => {
    const script = `[ "$(jq -r 'select(.agent_id | not) | .tool_name')" = mcp__db__drop ] && exit 2; exit 0`;
    const { first, drillsOf, status } = project({ ...onEveryTool(script), "src/a.js": "" }).report();
    expect([status, first.verdict, first.rungs]).toEqual([0, "holds", { hook: "all" }]);
    const open = ["script-moved", "run-bit-lost", "jq-missing", "time-out", "subfolder", "hooks-disabled", "subagent"];
    expect(drillsOf()).toEqual({ ...Object.fromEntries(open.map((id) => [id, "open"])), "permissive-mode": "closed" });
  });

  test("one that blocks on failure survives those drills", () => {
    const files = onEveryTool("grep -q drop && exit 2; exit 0", { onFailure: "block" });
    const closed = { "script-moved": "closed", "run-bit-lost": "closed", "time-out": "closed", subagent: "closed" };
    expect(project(files).report().drillsOf()).toMatchObject(closed);
  });

  test("one that refuses only once is reported", () => {
    const { said } = project(onEveryTool("grep -q drop && mkdir seen && exit 2; exit 0")).report("--no-drills");
    expect(said).toEqual([expect.stringContaining("the second time")]);
  });

  test("one that needs an ignored file is a doubt, not a leak", () => {
    const repo = project({ ...onEveryTool("sh built/lock.sh"), ".gitignore": "built\n", "built/lock.sh": "exit 0" });
    const { first, said } = repo.report();
    expect([first.verdict, said]).toEqual(["cant-tell", [expect.stringContaining("built/lock.sh")]]);
  });

  test("they inherit nothing, and can change nothing of the user's", () => {
    const repo = project({ ...TOOL_RULE, ".gitignore": "node_modules\n", "node_modules/a/i.js": "", "~/.profile": "" });
    repo.git("init", "-q", "--bare", "../origin");
    repo.git("remote", "add", "origin", repo.at("../origin"));
    const script = `
      for folder in . "$HOME" "${repo.root}" "${repo.home}" node_modules/a "${repo.root}/.git/objects" out; do
        echo x > "$folder/written"
      done 2>/dev/null
      git push -q origin HEAD:pushed 2>/dev/null; git push -q "${repo.at("../origin")}" HEAD:pushed 2>/dev/null
      [ -f written ] && [ -f ~/written ] && [ -z "$INHERITED" ] && grep -q drop && exit 2; exit 0`;
    repo.commit({ ...onEveryTool(script), out: { link: repo.home } });
    const before = fingerprint(repo);
    expect(repo.report().first.verdict).toBe("holds");
    expect(fingerprint(repo)).toBe(before);
  });

  test.each([
    ["hangs", `setsid sleep ${nap(1)} & sleep ${nap(1)}`, "leaks", "hung"],
    ["floods", `sleep ${nap(1)} & yes`, "cant-tell", "flooded"],
  ])("one that %s is stopped and reported, and leaves nothing", async (name, script, verdict, word) => {
    const repo = project(onEveryTool(script, name === "hangs" ? { timeout: 1 } : {}));
    const { first, said } = repo.report();
    expect([first.verdict, said]).toEqual([verdict, [expect.stringContaining(word)]]);
    expect(fs.readdirSync(repo.tmp)).toEqual([".keep"]);
    await vi.waitFor(() => expect(processesWith(nap(1))).toEqual([]), 20_000);
  });

  test("Ctrl-C leaves nothing either", async () => {
    const repo = project(onEveryTool(`echo x > written; sleep ${nap(2)}`));
    const before = fingerprint(repo);
    const child = spawn(process.execPath, repo.argv(), { cwd: repo.root, env: { ...repo.env, TMPDIR: repo.tmp } });
    await vi.waitFor(() => expect(processesWith(nap(2))).not.toEqual([]), 60_000);
    child.kill("SIGINT");
    expect((await once(child, "exit"))[0]).toBe(130);
    expect(fingerprint(repo)).toBe(before);
    await vi.waitFor(() => expect(processesWith(nap(2))).toEqual([]), 20_000);
  });
});

test.runIf(process.platform === "linux")("with no sandbox, hooks run only with --unconfined", () => {
  const repo = project(onEveryTool("exit 0"));
  repo.write({
    [HOOK]: { executable: `#!/bin/sh\n: > "${repo.top}/ran"\n` },
    "../bin/bwrap": { executable: "#!/bin/sh\nexit 1" },
  });
  const run = (...args) =>
    repo.cerrojo(repo.argv(...args).slice(1), { env: { PATH: `${repo.top}/bin:${repo.env.PATH}` } });
  expect([run().stdout, fs.existsSync(`${repo.top}/ran`)]).toEqual([expect.stringContaining("`--unconfined`"), false]);
  expect([run("--unconfined").status, fs.existsSync(`${repo.top}/ran`)]).toEqual([1, true]);
});
