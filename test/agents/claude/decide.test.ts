import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeCause } from "../../../src/analysis/decide/wording.ts";
import { withHooksRun } from "../../../src/apps/subprocess/run-hook.ts";
import { hookRound } from "../../../src/knowledge/agents/claude/decide/hook-round.ts";
import { claudeDecide, setupOf } from "../../../src/knowledge/agents/claude/decide/index.ts";
import { matcherFires } from "../../../src/knowledge/agents/claude/hooks/matcher.ts";
import { readOutcome } from "../../../src/knowledge/agents/claude/hooks/outcome.ts";
import { parseRule } from "../../../src/knowledge/agents/claude/permissions/rule.ts";
import { claudeProtocol } from "../../../src/knowledge/agents/claude/protocol.ts";
import { inEveryVersion, inMemory, onDisk, recordings } from "../../support/recordings.ts";

async function decide(recorded) {
  const { session, case: c } = inMemory(recorded);
  const decision = claudeDecide(session, c.call);
  if (decision.hooks.length === 0) return decision;
  const laid = onDisk(recorded);
  const ask = (outcomes) => claudeDecide(laid.session, laid.case.call, outcomes);
  return withHooksRun(ask, { env: laid.env }).finally(laid.remove);
}

/** Where the client is stricter than the model of it. docs/explain.md lists these limits. */
const KNOWN_GAPS = new Map([
  ["grep --nonesuch old README.md", "allow"],
  ["sort --nonesuch README.md", "allow"],
  ["git log --nonesuch", "allow"],
  ["ls 'a $b'", "allow"],
  ["ls 2>&-", "allow"],
  ['npm test "$PWD"', "allow"],
  ["cat .env; if", "allow"],
  ["cd gen; cd ..; touch x", "allow"],
]);

describe("recordings", () => {
  test.each(["permissions", "hooks", "shell", "decisions", "witness-decisions", "limits", "plain-lines"])(
    "agree with claude-%s",
    { timeout: 60_000 },
    async (name) => {
      const cases = inEveryVersion(recordings(`claude-${name}.jsonl`));
      const got = [];
      for (const c of cases) got.push(`${c.id} ${(await decide(c)).decision}`);
      expect(got).toEqual(cases.map((c) => `${c.id} ${KNOWN_GAPS.get(c.call.input.command) ?? c.expect.decision}`));
    },
  );

  test.each(recordings("claude-inline-commands.jsonl"))("$id", async (recorded) => {
    const laid = onDisk(recorded);
    const round = (outcomes) =>
      hookRound(setupOf(laid.session), "PreSkillShellCommand", bash(recorded.inline), outcomes);
    const { firmest, hooks } = await withHooksRun(round, { env: laid.env }).finally(laid.remove);
    const { decision, payload } = recorded.expect;
    expect(firmest ? "deny" : "allow").toBe(decision);
    expect(hooks.map(({ launch }) => JSON.parse(launch.stdin))).toMatchObject(payload ? [payload] : []);
    // The guard must not ask: the client would refuse, and no person would see the question.
    if (payload) expect(claudeProtocol.request(payload)).toMatchObject({ call: bash("ls"), canAsk: false });
  });

  test.each(recordings("claude-undecided.jsonl"))("$id is not certain", async (c) => {
    const { certain, cause, steps } = await decide(c);
    expect(certain).toBe(false);
    if (c.expect.decision === "classifier") expect(cause.kind).toBe("classifier");
    else expect(told({ steps })).toContain("The mod lock");
  });
});

const SETTINGS = "repo/.claude/settings.json";
const bash = (command) => ({ tool: "Bash", input: { command } });
const sessionWith = (settings, more = {}) =>
  inMemory({ ...more, files: { [SETTINGS]: JSON.stringify(settings, null, 2), ...more.files } }).session;
const told = ({ steps }) => steps.map(({ cause }) => describeCause(cause)).join("\n");
const hook = (command, event = "PreToolUse") => ({ hooks: { [event]: [{ hooks: [{ type: "command", command }] }] } });

describe("steps", () => {
  const permissions = { allow: ["Bash(git *)"], deny: ["Bash(git push --force *)", "Write(gen/**)"] };

  test("name the line that decides", () => {
    expect(claudeDecide(sessionWith({ permissions }), bash("ls && git push --force"))).toMatchObject({
      decision: "deny",
      cause: { kind: "rule", rule: { list: "deny", text: "Bash(git push --force *)" } },
      at: { file: `/case/${SETTINGS}`, line: 7 },
      certain: true,
    });
  });

  test.each([
    ["another order", {}, bash("git push origin --force"), "Bash(git push --force *) does not match"],
    ["a subfolder", { cwd: "repo/app" }, bash("git push --force"), "from the starting folder only"],
    ["no trust", { trusted: false }, bash("git add ."), "nobody has trusted this folder"],
    ["the wrong tool", {}, { tool: "Write", input: { file_path: "gen/a" } }, "only from Edit rules"],
  ])("say why a rule misses: %s", (_, more, call, why) => {
    expect(told(claudeDecide(sessionWith({ permissions }, more), call))).toContain(why);
  });

  test.each([
    ["default", bash("make"), "not-allowed"],
    ["plan", { tool: "Write", input: { file_path: "README.md" } }, "mode"],
    ["acceptEdits", { tool: "Write", input: { file_path: ".git/config" } }, "always-asks"],
    ["bypassPermissions", bash("rm -rf ~"), "dangerous"],
    ["auto", bash("make"), "classifier"],
  ])("say what kind of question it is, in %s mode", (mode, call, kind) => {
    expect(claudeDecide(sessionWith({}, { mode }), call)).toMatchObject({ decision: "ask", cause: { kind } });
  });

  test("point at what voids a file", () => {
    const [first] = claudeDecide(sessionWith({ model: 5, permissions }), bash("git push --force")).steps;
    expect([first.at.line, describeCause(first.cause)]).toEqual([2, expect.stringContaining("`model` must be text")]);
  });

  test("the client's record can refuse trust", () => {
    const state = JSON.stringify({ projects: { "/case/repo": { hasTrustDialogAccepted: false } } });
    const session = sessionWith({ permissions }, { files: { "home/.claude.json": state } });
    expect(claudeDecide(session, bash("git add .")).decision).toBe("ask");
  });
});

describe("hooks", () => {
  test("one that was not run leaves all but a denial in doubt", () => {
    const session = sessionWith({ ...hook("./guard"), permissions: { deny: ["Bash(make *)"] } });
    expect(claudeDecide(session, bash("ls"))).toMatchObject({ certain: false, hooks: [{ command: "./guard" }] });
    expect(claudeDecide(session, bash("make")).certain).toBe(true);
  });

  test("a PermissionRequest hook answers even an ask rule", () => {
    const session = sessionWith({ ...hook("./yes", "PermissionRequest"), permissions: { ask: ["Bash(make *)"] } });
    const [{ id }] = claudeDecide(session, bash("make")).hooks;
    const answer = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } };
    const outcomes = new Map([[id, { status: 0, stdout: JSON.stringify(answer), stderr: "" }]]);
    expect(claudeDecide(session, bash("make"), outcomes).decision).toBe("allow");
    expect(claudeDecide(session, bash("ls")).hooks).toEqual([]);
  });

  test.each([
    ["Stop", 2, "", "deny"],
    ["Stop", 0, '{"decision":"block","reason":"more"}', "deny"],
    ["Stop", 1, "", undefined],
    ["PreToolUse", 1, "", "deny"],
  ])("%s with onFailure, exit %i and %j gives %s", (event, status, stdout, answer) => {
    expect(readOutcome({ event, blocksOnFailure: true }, { status, stdout, stderr: "" }).answer).toBe(answer);
  });
});

test.each([
  ["Bash (make *)", "Bash(make *)"],
  ["Bash(command:make *)", "Bash(make *)"],
  ["Bash(make :*)", "Bash(make *)"],
  ["Glob(src/**)", "Read(src/**)"],
  ["Read($HOME/.ssh/**)", "Read(~/.ssh/**)"],
  ["WebFetch(https://a.example/*)", "WebFetch(domain:a.example)"],
])("%s does nothing, and its repair does", (text, instead) => {
  expect(parseRule(text, "deny").inert).toMatchObject({ instead });
  expect(parseRule(instead, "deny").inert).toBeUndefined();
});

test("any line gets an answer, and a denied first command is always denied", () => {
  const session = sessionWith({ permissions: { allow: ["Bash"], deny: ["Bash(git push *)", "Read(.env)"] } });
  const piece = fc.constantFrom(
    ..."$( ) ` ' \" \\ \n ; | & < > << { } [[ ~ * sudo cd cat .env a=b $a ..".split(" "),
    " ",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      expect(claudeDecide(session, bash(`git push\n${pieces.join("")}`)).decision).toBe("deny");
    }),
    { numRuns: 500 },
  );
});

test("a line of megabytes is asked about", () => {
  const decision = claudeDecide(sessionWith({}), bash(`echo ${"a".repeat(2_000_000)}`));
  expect(decision.decision).toBe("ask");
  expect(told(decision)).toContain("too much text");
});

test("a matcher that would take for ever is not tried", () => {
  expect(matcherFires("((.*)*)*:", "mcp__a_long_server_name__a_long_tool_name")).toBe(true);
});
