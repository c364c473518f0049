import { expect, test } from "vitest";
import { decideCall } from "../../src/analysis/decide/decide-call.ts";
import { describeCause } from "../../src/analysis/decide/wording.ts";
import { claude } from "../../src/knowledge/agents/claude/index.ts";
import { inMemory } from "../support/recordings.ts";

const POLICY = `version = 1
[[rule]]
id = "no-secrets"
say = "Never read .env."
deny = [{ effect = "read", paths = [".env"] }]
`;
const hooks = (...commands) => ({ PreToolUse: [{ hooks: commands.map((command) => ({ type: "command", command })) }] });
const GUARDED = { hooks: hooks("cerrojo guard") };

function decide(settings, command, { policy = POLICY, ...options } = {}) {
  const files = {
    "repo/.claude/settings.json": JSON.stringify({ permissions: { allow: ["Bash"] }, ...settings }),
    "repo/.env": "A=1\n",
    ...(policy && { "repo/cerrojo.toml": policy }),
  };
  return decideCall(claude, inMemory({ files }).session, { tool: "Bash", input: { command } }, options);
}

test("a registered guard decides, for certain, without being run", () => {
  expect(decide(GUARDED, "bash -c 'cat .env'")).toMatchObject({
    decision: "deny",
    cause: { kind: "policy-rule", match: { rule: { id: "no-secrets" } } },
    rung: "guard",
    at: { file: "/case/repo/cerrojo.toml" },
    certain: true,
    guard: "active",
    hooks: [],
  });
  expect(decide(GUARDED, "ls")).toMatchObject({ decision: "allow", certain: true });
});

test.each([
  ["is not registered", {}],
  ["is switched off", { ...GUARDED, disableAllHooks: true }],
])("the verdict is shown but has no say when the guard %s", (_, settings) => {
  const { decision, guard, judgement, steps } = decide(settings, "cat .env");
  expect([decision, guard, judgement.refusal.answer]).toEqual(["allow", "absent", "deny"]);
  expect(steps.at(-1).cause.kind).toBe("guard-absent");
});

test("another hook stays to be run", () => {
  const { certain, hooks: left, steps } = decide({ hooks: hooks("cerrojo guard", "./other") }, "ls");
  expect([certain, left.map(({ command }) => command)]).toEqual([false, ["./other"]]);
  expect(steps.map(({ rung }) => rung)).toEqual(["guard", "hook", "permission"]);
});

test("watch mode and an exception let the call through", () => {
  expect(decide(GUARDED, "cat .env", { policy: `mode = "watch"\n${POLICY}` }).decision).toBe("allow");
  expect(decide(GUARDED, "cat .env", { excepted: () => new Set(["no-secrets"]) }).decision).toBe("allow");
});

test("a broken policy or a missing program refuses", () => {
  expect(decide(GUARDED, "make", { policy: "version = " })).toMatchObject({
    decision: "deny",
    cause: { kind: "broken-policy" },
  });
  const missing = { hooks: hooks('node "$CLAUDE_PROJECT_DIR/.cerrojo/guard.cjs"') };
  expect(decide(missing, "ls")).toMatchObject({ decision: "deny", guard: "broken" });
});

test("the sandbox stops what a Read rule misses", () => {
  const settings = { permissions: { allow: ["Bash"], deny: ["Read(.env)"] }, sandbox: { enabled: true } };
  const stops = (command) =>
    decide(settings, command, { policy: "" }).sandboxStops.map(({ cause }) => describeCause(cause));
  expect(stops("bash -c 'cat .env; touch ~/x y'").sort()).toEqual([
    "The sandbox should not let it read .env.",
    "The sandbox should not let it write ~/x.",
  ]);
});
