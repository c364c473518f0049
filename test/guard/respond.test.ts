import { describe, expect, test } from "vitest";
import { answerIn, ask, payloadOf, policyWith, respondIn } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";

const RULES = {
  "no-force-push": 'deny = [{ effect = "push", force = true }]\nask = [{ effect = "run", commands = ["npm publish"] }]',
  "no-secrets": 'deny = [{ effect = "read", paths = [".env"] }]',
};
const POLICY = { "cerrojo.toml": policyWith(RULES) };
const FORCE = "git push -f origin x";

describe("fails closed", () => {
  const repo = scratch(POLICY);

  test.each([
    ["", "empty"],
    ["{", "not a JSON object"],
    ["null", "not a JSON object"],
    ["[]", "no whole tool call"],
    ['{"tool_name":"Bash","tool_input":{"command":["ls"]}}', "no whole tool call"],
  ])("on the payload %j", (input, cause) => {
    expect(answerIn(respondIn(repo, input))).toEqual({ answer: "deny", reason: expect.stringContaining(cause) });
  });

  test("on a crash", () => {
    const read = () => {
      throw new Error("disk on fire");
    };
    expect(ask(repo, "ls", { host: { ...repo.host(), read } }).reason).toMatch(/failed \(disk on fire\).*\n.*sync/);
  });

  test("at its deadline", () => {
    const read = () => {
      for (;;);
    };
    expect(ask(repo, "ls", { host: { ...repo.host(), read }, deadlineMs: 50 }).reason).toContain("within 0.05 s");
  });

  test.each([`echo ${"a ".repeat(2_000_000)}`, `${"$(".repeat(20_000)}ls${")".repeat(20_000)}`])(
    "past a limit (%#)",
    (call) => {
      const { answer, reason } = ask(repo, call);
      expect([answer, reason.length < 2000]).toEqual(["ask", true]);
      expect(reason).toContain("limit");
    },
  );

  test("when a project's own copy finds no policy", () => {
    const bare = scratch();
    expect(ask(bare, "npm test", { ownProject: bare.root }).reason).toContain("The policy is missing");
  });
});

describe("under a broken policy", () => {
  const repo = scratch({ ...POLICY, "a.txt": "" });
  repo.write({ "cerrojo.toml": 'version = 1\nmdoe = "watch"\n' });

  test.each([
    [["Read", { file_path: "cerrojo.toml" }], "pass"],
    ["cat a.txt | head; git diff; cerrojo check", "pass"],
    ["cat .env", "deny"],
    [["Edit", { file_path: "cerrojo.toml", old_string: "mdoe", new_string: "mode" }], "ask"],
    ["git restore cerrojo.toml", "ask"],
    ["echo > cerrojo.toml; rm a.txt", "deny"],
    [["mcp__db__drop", {}], "deny"],
  ])("%j: %s", (call, answer) => expect(ask(repo, call).answer).toBe(answer));

  test("a refusal names the line and the way out", () => {
    expect(ask(repo, "npm test").reason).toMatch(/cerrojo.toml:2: .* Did you mean `mode`\?\n.*edit cerrojo.toml/);
  });
});

test("the policy binds after cd, and below an emptier one", () => {
  const repo = scratch({ ...POLICY, "sub/cerrojo.toml": "version = 1\n" });
  const host = { ...repo.host(), env: { CLAUDE_PROJECT_DIR: repo.root } };
  expect(ask(repo, FORCE, { from: repo.home }).answer).toBe("pass");
  expect(ask(repo, FORCE, { from: repo.home, host }).answer).toBe("deny");
  expect(ask(repo, FORCE, { from: repo.home, ownProject: repo.root }).answer).toBe("deny");
  expect(ask(repo, `git -C ${repo.root} push -f origin x`, { from: repo.home }).answer).toBe("deny");
  expect(ask(repo, FORCE, { from: repo.at("sub") }).answer).toBe("deny");
});

test("an agent with no ask is denied, and told why", () => {
  const repo = scratch(POLICY);
  const input = JSON.stringify({ ...JSON.parse(payloadOf("npm publish", repo.root)), turn_id: "1" });
  const { answer, reason } = answerIn(respondIn(repo, input, { agent: "codex" }));
  expect([answer, reason]).toEqual(["deny", expect.stringContaining("would not reach one")]);
});

test("an agent that runs Claude Code's hooks is answered once, in its own protocol", () => {
  const repo = scratch(POLICY);
  const input = JSON.stringify({ ...JSON.parse(payloadOf(FORCE, repo.root)), timestamp: "2026-01-01T00:00:00Z" });
  expect(JSON.parse(respondIn(repo, input).stdout).permissionDecision).toBe("deny");
  repo.write({ ".github/hooks/cerrojo.json": '{ "bash": "sh .cerrojo/guard.sh --agent copilot" }' });
  expect(respondIn(repo, input).stdout).toBe("");
  expect(JSON.parse(respondIn(repo, input, { agent: "copilot" }).stdout).permissionDecision).toBe("deny");
});
