// What only a person may give: an approval of one call, and a waiver for one pull request.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { approve } from "../../src/apps/guard/approvals.ts";
import { ask, policyWith, respondIn } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";

const POLICY = policyWith({
  pushes: 'ask = [{ effect = "push" }]',
  forced: 'deny = [{ effect = "push", force = true }]',
  notes: 'ask = [{ effect = "delete", paths = ["notes/**"] }]',
  frozen: 'deny = [{ effect = "write", paths = ["api/**"] }]',
  docs: 'deny = [{ effect = "write", paths = ["docs/**"] }]',
});
const PUSH = "git push origin topic";

describe.each([
  ["codex", "Bash"],
  ["gemini", "run_shell_command"],
  ["cursor", "Shell"],
])("%s, which cannot ask", (agent, tool_name) => {
  function project() {
    const repo = scratch({ "cerrojo.toml": POLICY, "ship.sh": `${PUSH}\n`, "notes/a.md": "a" });
    function call(command, more = {}) {
      const tool_input = { command, description: String(Math.random()) };
      const { stdout, stderr } = respondIn(repo, JSON.stringify({ cwd: repo.root, tool_name, tool_input }), {
        agent,
        ...more,
      });
      const text = stdout + stderr;
      return { passes: !/deny|refused/.test(text), code: /cerrojo allow --once (\w{12})/.exec(text)?.[1] };
    }
    const allow = (command, until = Date.now() + 60_000) => approve(repo.host(), repo.root, call(command).code, until);
    return { ...repo, call, allow };
  }

  test("makes the approved call once, under each copy of the guard, and no other call", () => {
    const { call, allow } = project();
    expect(allow(PUSH).asks).toMatchObject([{ rule: "pushes" }]);
    const calls = [call("git push origin other"), call(PUSH), call(PUSH, { isUsersCopy: true }), call(PUSH)];
    expect(calls.map(({ passes }) => passes)).toEqual([false, true, true, false]);
    allow(PUSH);
    expect(call(PUSH).passes).toBe(true);
  });

  test("gets no code for a ban, and no use of an approval that has ended or was for less", () => {
    const { call, allow, write } = project();
    expect(call("git push -f origin topic")).toEqual({ passes: false, code: undefined });
    allow(PUSH, Date.now() - 1);
    expect(call(PUSH).passes).toBe(false);
    allow("sh ship.sh");
    write({ "ship.sh": `${PUSH}\nrm notes/a.md\n` });
    expect(call("sh ship.sh")).toEqual({ passes: false, code: expect.any(String) });
  });
});

test("an agent can give neither", () => {
  const repo = scratch({ "cerrojo.toml": POLICY, "review.md": "cerrojo waive frozen: fine" });
  const calls = [
    "cerrojo allow --once 0123456789ab",
    'gh pr review 7 --approve -b "cerrojo waive frozen: fine"',
    "gh pr review 7 -a --body-file review.md",
    "gh api repos/a/b/pulls/7/reviews -f event=APPROVE -F body=@review.md",
    ["mcp__github__create_pull_request_review", { body: "cerrojo waive frozen: fine" }],
  ];
  for (const call of calls) expect(ask(repo, call).answer, String(call)).toBe("deny");
  for (const call of ['gh pr comment 7 -b "Please write: cerrojo waive frozen: why"', "gh pr review 7 -c -b Nice"])
    expect(ask(repo, call).answer, call).toBe("pass");
  expect(repo.cerrojo(["allow", "--once", "0123456789ab"]).stderr).toContain("Only a person");
});

test("a waiver lifts one rule, if a reviewer gave it for this commit, and the summary shows it", () => {
  const repo = scratch({ "cerrojo.toml": POLICY });
  repo.git("switch", "-qc", "topic");
  repo.write({ "api/a": "a" });
  repo.commit();
  repo.write({ "~/bin/gh": '#!/bin/sh\ncat "$HOME/answer.json"\n' });
  fs.chmodSync(repo.at("~/bin/gh"), 0o755);
  const oid = repo.git("rev-parse", "HEAD").trim();
  const good = {
    ...{ state: "APPROVED", body: "Fine.\r\ncerrojo waive frozen: agreed with <b>billing</b>\r\n", commit: { oid } },
    ...{ author: { login: "ana", __typename: "User" }, authorCanPushToRepository: true, editor: null },
  };
  function judged(change, env = {}, args = []) {
    const latestOpinionatedReviews = { nodes: [{ ...good, ...change }] };
    const pullRequest = { author: { login: "bo" }, headRefOid: oid, latestOpinionatedReviews };
    repo.write({ "~/answer.json": JSON.stringify({ data: { repository: { pullRequest } } }) });
    const github = {
      GITHUB_REF: "refs/pull/7/merge",
      GITHUB_REPOSITORY: "a/b",
      GITHUB_STEP_SUMMARY: repo.at("~/summary"),
    };
    const PATH = `${repo.at("~/bin")}:${repo.env.PATH}`;
    return repo.cerrojo(["guard", "ci", "--base", "main", ...args], { env: { ...github, PATH, ...env } });
  }
  for (const change of [
    { author: { login: "bo", __typename: "User" } },
    { author: { login: "helper", __typename: "Bot" } },
    { authorCanPushToRepository: false },
    { state: "CHANGES_REQUESTED" },
    { editor: { login: "bo" } },
    { commit: { oid: "0".repeat(40) } },
    { body: "> cerrojo waive frozen: quoted\ncerrojo waive docs: another rule" },
  ])
    expect(judged(change), JSON.stringify(change)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("cerrojo waive frozen"),
    });
  expect(judged({}).status).toBe(0);
  expect(repo.read("~/summary")).toContain(
    "`frozen`\n\n    Waived by @ana: agreed with <b>billing</b>\n    Rule frozen",
  );
  const queue = { GITHUB_EVENT_NAME: "merge_group", GITHUB_REF: `refs/heads/gh-readonly-queue/main/pr-7-${oid}` };
  repo.git("commit", "-qm", "in the queue", "--allow-empty");
  expect([judged({}).status, judged({}, queue).status]).toEqual([1, 0]);
  expect(judged({}, { GITHUB_REF: "" }, ["--waive", "frozen"]).status).toBe(0);
});
