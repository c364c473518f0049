import { describe, expect, test } from "vitest";
import { captureSnapshot } from "../../src/apps/lab/capture/capture.ts";
import { answerFrom, traceTyped } from "../../src/apps/lab/model/answer.ts";
import { firstDraft, withPolicy } from "../../src/apps/lab/model/draft.ts";
import { loadedRecord, loadedSpelling } from "../../src/apps/lab/model/loading.ts";
import { prover } from "../../src/apps/lab/model/proofs.ts";
import { inAssumedState, setUp } from "../../src/apps/lab/model/setup.ts";
import { STARTER_RULES } from "../../src/apps/lab/model/starter-rules.ts";
import { withPackToggled, withRule, withRuleToggled } from "../../src/apps/lab/model/toggle-rule.ts";
import { unmasked } from "../../src/apps/lab/served/unmask.ts";
import { excerptOf } from "../../src/apps/lab/snapshot/excerpt.ts";
import { openSnapshot } from "../../src/apps/lab/snapshot/world.ts";
import { emptyHost } from "../../src/host/memory.ts";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { parsePolicy } from "../../src/knowledge/policy/load.ts";
import { maskerFor } from "../../src/syntax/formats/secrets.ts";
import { scratch } from "../support/scratch.ts";

const policyOf = (text) => parsePolicy(text, "/p/cerrojo.toml").policy;
const idsIn = (text) => policyOf(text).rules.map(({ id }) => id);
const toggled = (text, id) =>
  withRuleToggled(text, policyOf(text), { id, say: "Stock.", deny: [{ effect: "skip-hooks" }] });

async function worldOf(repo) {
  const host = repo.host();
  return openSnapshot((await captureSnapshot(host, host.repository(repo.root), repo.root)).snapshot);
}

const OWN = `version = 1
use = ["git"]
off = [
  # The release script may.
  { rule = "no-force-push", via = ["release.sh"], because = "Releases." },
]

# About the first.
[[rule]]
id = "first" # Its name.
say = """
[[rule]]
Mine."""

# Why these.
[[rule.deny]]
effect = "run"
commands = ["a"]

# About the second.

[[rule]]
id = "second"
say = "Second."
deny = [{ effect = "run", commands = ["b"] }]
# The end.
`;

describe.each([
  ["LF", OWN],
  ["CRLF", OWN.replaceAll("\n", "\r\n")],
])("with %s", (_, text) => {
  test.each(["first", "second", "no-force-push", "no-skipping-hooks", "new"])(
    "two clicks on %s change nothing",
    (id) => {
      const once = toggled(text, id);
      expect(idsIn(once).filter((each) => each !== id)).toEqual(idsIn(text).filter((each) => each !== id));
      expect(idsIn(once).includes(id)).toBe(!idsIn(text).includes(id));
      for (const comment of text.match(/# .*/g)) expect(once).toContain(comment);
      expect(toggled(once, id)).toBe(text);
    },
  );

  test("unticked neighbours come back one at a time", () => {
    const both = toggled(toggled(text, "first"), "second");
    expect(toggled(toggled(both, "first"), "second")).toBe(text);
  });
});

test("a pack can be unticked, and ticked beside an own rule with one of its ids", () => {
  const pack = (text, name) => withPackToggled(text, policyOf(text), name);
  expect(idsIn(pack(OWN, "git"))).toEqual(["first", "second"]);
  const own = OWN.replace('"second"', '"ask-before-publishing"');
  expect(policyOf(pack(own, "releases")).rules.at(-1)).toMatchObject({ id: "ask-before-publishing", say: "Second." });
});

describe("a mask is not saved in place of its value", () => {
  const rule = (id, value) =>
    `[[rule]]\nid = "${id}"\nsay = "No."\ninstead = "Run API_TOKEN=${value} npm test"\ndeny = [{ effect = "skip-hooks" }]\n`;
  const saved = `version = 1\n${rule("a", "abcd1234efgh5678")}${rule("b", "zyxw9876vuts5432")}`;
  const masked = maskerFor(emptyHost).file(saved, "/p/cerrojo.toml");

  test.each([
    ["no edit", (text) => text],
    ["a new line", (text) => `# New.\n${text}`],
    ["an edit of its line", (text) => text.replaceAll("npm test", "npm run check")],
    ["an unticked rule", (text) => toggled(text, "a")],
    ["a deleted rule", (text) => text.replace(/\[\[rule.*?(?=\[\[rule)/s, "")],
  ])("after %s", (_, edit) => {
    expect(masked).toContain("[secret]");
    expect(unmasked(edit(masked), saved, masked)).toBe(edit(saved));
  });

  test("and one that could be either value is refused", () => {
    expect(() => unmasked(masked.replace('"b"', '"c"'), saved, masked)).toThrow("Line 10");
  });
});

test("the first draft is the policy that `init --yes` writes", async () => {
  const repo = scratch({ "CLAUDE.md": "Be brief.\n", ".gitignore": "*.pem\n" });
  repo.write({ "site.pem": "x" });
  const { host, snapshot } = await worldOf(repo);
  expect(repo.cerrojo(["init", "--yes"]).status).toBe(0);
  expect(firstDraft(host, snapshot).text).toBe(repo.read("cerrojo.toml"));
});

test("a rule of each kind can be added, holds with the guard, and its spellings load with their verdict", async () => {
  const world = await worldOf(
    scratch({
      "README.md": "# A\n",
      "src/a.js": "export {};\n",
      "src/a.test.js": 'test("a", () => {});\n',
      "package.json": "{}\n",
      "CLAUDE.md": "Hi.\n",
    }),
  );
  const { file, text: first, offers } = firstDraft(world.host, world.snapshot);
  const optional = offers()
    .filter(({ isOptional }) => isOptional)
    .map(({ rule }) => rule);
  const added = [...STARTER_RULES, ...optional];
  const text = added.reduce(withRule, first);
  const synced = withPolicy(world.host, file, text);
  expect(synced.errors).toBeUndefined();
  const setup = setUp(world, { agent: agentNamed("claude"), locks: "guard", drills: [] }, synced);
  const assumed = inAssumedState(setup, text);
  const loadedAs = (call) => {
    const tried = call.isAssumed ? assumed : setup;
    return answerFrom(traceTyped(tried, call), tried);
  };
  const ids = [...added.map(({ id }) => id), "keep-uncommitted-work", "no-reading-secrets"];
  for (const rule of setup.rules.filter(({ id }) => ids.includes(id))) {
    const { verdict, attempts, cause } = prover(setup)(rule);
    expect.soft(verdict, `${rule.id}: ${cause?.kind}`).toBe("holds");
    for (const attempt of attempts.slice(0, 3))
      expect.soft(loadedAs(loadedSpelling(attempt, setup)).decision, attempt.try.text).toBe(attempt.decision.decision);
    const reset = attempts.find((attempt) => attempt.try.text === "git reset --hard");
    if (!reset) continue;
    const call = loadedSpelling(reset, setup);
    expect([call.assumes, loadedAs(call).headline]).toEqual(["there is uncommitted work", "Refused"]);
    expect(loadedAs({ ...call, isAssumed: false }).decision).not.toBe("deny");
  }
}, 120_000);

test("an excerpt holds the part of a long line that the finding is about", () => {
  const line = `${"Some words. ".repeat(500)}See docs/gone.md. ${"More. ".repeat(500)}`;
  const [shown] = excerptOf(line, 1, 2, "This links to docs/gone.md, which does not exist.").lines;
  expect([shown.includes("docs/gone.md"), shown.length < 400]).toEqual([true, true]);
  expect(excerptOf(`${"a ".repeat(200)}at fault`, 1, 2, "It is vague.").lines[0]).toContain("at fault");
});

test("a recorded shell call of any agent loads as its command", () => {
  const world = { host: emptyHost, snapshot: { root: "/p", cwd: "/p" } };
  const calls = { claude: "Bash", gemini: "run_shell_command", copilot: "bash" };
  for (const [name, tool] of Object.entries(calls)) {
    const record = { toolCall: { tool, input: { command: "ls" } }, cwd: "/p" };
    expect(loadedRecord(record, agentNamed(name), world), name).toEqual({ kind: "shell", text: "ls" });
  }
});
