import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { json, POLICY, RECORDS, TOKEN } from "./project.ts";

const repo = scratch({
  ...RECORDS,
  "CLAUDE.md": "# Shop\n\n- Keep prices in cents.\n- Merge, as ADR-2 says.\n",
  ".claude/rules/sql.md": "---\npaths: [db/**]\n---\nName every index.\n",
  ".claude/settings.json": '{\n"permissions": {"deny": [\n"Bash(terraform apply *)"\n]}}\n',
  "db/migrations/1.sql": "",
  ".env": "DATABASE=hunter2\n",
  "docs/why/schema.md": "---\npaths: [db/**]\n---\n# The schema is shared\n\nBilling reads it.\n",
});
repo.commit({ "cerrojo.toml": POLICY }, `Lock the history\n\nA push lost a day of work. ${TOKEN}`);
repo.commit({ "CLAUDE.md": `Intro.\n${repo.read("CLAUDE.md")}` }, "Add an introduction");
const why = (subject, where = repo) => json(where, "why", subject, "--managed-dir", where.managedDir);

test("a rule: its reason, its decisions with the current one first, and its commit", () => {
  const [rule] = why("no-force-push").rules;
  expect(rule).toMatchObject({
    because: "It overwrites commits that others have built on.",
    rungs: [],
    introduced: { subject: "Lock the history", body: "A push lost a day of work. [secret]" },
    notes: [{ title: "2. Keep history", status: "current" }, { status: "superseded" }],
  });
});

test("the rungs are those that are installed", () => {
  const synced = scratch({ "cerrojo.toml": POLICY, ...RECORDS });
  synced.cerrojo(["sync"]);
  expect(why("no-force-push", synced).rules[0].rungs).toEqual(
    expect.arrayContaining(["instruction", "guard", "git-hook"]),
  );
  const line =
    synced
      .read("AGENTS.md")
      .split("\n")
      .findIndex((text) => text.includes("force-push")) + 1;
  expect(why(`AGENTS.md:${line}`, synced).rules[0].id).toBe("no-force-push");
});

test("a line, by number or by its words, with the commit that first held it", () => {
  const cents = { says: "Keep prices in cents.", rungs: ["instruction"], introduced: { subject: "Change files" } };
  expect(why("CLAUDE.md:4").rules).toMatchObject([cents]);
  expect(why("keep prices in cents").rules).toMatchObject([cents]);
  expect(why("CLAUDE.md:5").rules[0].notes).toMatchObject([{ title: "2. Keep history" }]);
  expect(why(".claude/rules/sql.md:4").rules[0].rungs).toEqual(["scoped-rule"]);
});

test("a question finds a line of the instructions", () => {
  expect(why("Why are prices in cents?").rules).toMatchObject([{ at: { line: 4 }, rungs: ["instruction"] }]);
});

test("a line is called uncommitted only where git could search the history", () => {
  const partial = scratch({ "CLAUDE.md": "Use pnpm.\n" });
  const old = partial.git("rev-parse", "HEAD:CLAUDE.md").trim();
  partial.commit({ "CLAUDE.md": "Use pnpm.\nUse tabs.\n" });
  partial.write({ "CLAUDE.md": "Use pnpm.\nUse tabs.\nBe brief.\n" });
  expect(partial.cerrojo(["why", "CLAUDE.md:3"]).stdout).toContain("in no commit yet");
  partial.write({ [`.git/objects/${old.slice(0, 2)}/${old.slice(2)}`]: null });
  expect(partial.cerrojo(["why", "CLAUDE.md:1"]).stdout).toContain("git cannot tell");
});

test("a path", () => {
  expect(why("db/migrations/1.sql")).toMatchObject({
    takenAs: "path",
    rules: [{ id: "migrations-are-final" }, { rungs: ["scoped-rule"] }],
    notes: [{ title: "The schema is shared" }],
  });
});

test("a command, by its effect or by the line that denies it", () => {
  expect(why("git push origin +HEAD")).toMatchObject({ takenAs: "command", rules: [{ id: "no-force-push" }] });
  expect(why("terraform apply x").rules).toMatchObject([{ at: { line: 3 }, rungs: ["permission"] }]);
});

test("a question", () => {
  expect(why("Who else reads the schema?").notes[0].title).toBe("The schema is shared");
});

test("with no reason it says so, and how to add one", () => {
  const { stdout } = repo.cerrojo(["why", "migrations-are-final", "--managed-dir", repo.managedDir]);
  expect(stdout).toMatch(/No reason is recorded[\s\S]*cerrojo note add .* --rule migrations-are-final/);
});

test("it quotes no line of a file that is not instructions", () => {
  expect(JSON.stringify(why(".env:1"))).not.toContain("hunter2");
  const repo = scratch({ ".streamlit/secrets.toml": 'db = "hunter2"', ".codex/config.toml": 'model = "mine"' });
  expect(repo.cerrojo(["why", ".streamlit/secrets.toml:1"]).stdout).not.toContain("hunter2");
  expect(repo.cerrojo(["why", ".codex/config.toml:1"]).stdout).toContain('model = "mine"');
});
