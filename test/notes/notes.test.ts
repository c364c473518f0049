import { execFile } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { planNote } from "../../src/knowledge/notes/compose.ts";
import { Library } from "../../src/knowledge/notes/library.ts";
import { parseNote } from "../../src/knowledge/notes/parse.ts";
import { findStores } from "../../src/knowledge/notes/stores.ts";
import { CLI, scratch } from "../support/scratch.ts";
import { json, RECORDS, TOKEN } from "./project.ts";

const libraryOf = (repo) => new Library(repo.host(), findStores(repo.host(), repo.root, []));
const titles = (notes) => notes.map((note) => note.title);

test("a note is added, found, shown and superseded", () => {
  const repo = scratch({ "db/migrations/1.sql": "" });
  const add = ["note", "add", "Migrations are final", "-m", "-", "--tag", "db", "--path", "migrations"];
  repo.cerrojo(add, { input: "One was edited in March.", cwd: repo.at("db") });
  expect(json(repo, "note", "show", "are-final")).toMatchObject({
    paths: ["db/migrations"],
    gist: "One was edited in March.",
  });

  repo.cerrojo(["note", "supersede", "are-final", "Squash them each year", "-m", "There were 900."]);
  expect(json(repo, "note", "search", "march").notes).toMatchObject([
    { title: "Squash them each year", status: "current", tags: ["db"], paths: ["db/migrations"] },
    { title: "Migrations are final", status: "superseded" },
  ]);
  expect(repo.cerrojo(["note", "list", "--tag", "DB"]).stdout).toMatch(/Squash[\s\S]*\[superseded by .*squash-them/);
});

test("search ignores case and accents, and finds identifiers and paths", () => {
  const repo = scratch({
    "docs/why/a.md": "# Configuración única\n",
    "docs/why/b.md": "# Totals\n\n`computeOrderTotal` in src/api/orders.ts reads MAX_ITEMS.\n",
    "docs/why/c.md": "# Other\n\nThe api has items.\n",
  });
  const library = libraryOf(repo);
  const queries = {
    CONFIGURACION: "a",
    "u\u0301nica": "a",
    computeordertotal: "b",
    "order total": "b",
    "src/api/orders.ts": "b",
    max_items: "b",
  };
  for (const [query, id] of Object.entries(queries)) {
    expect(library.search(query)[0]?.id, query).toBe(id);
  }
});

test("records of MADR and adr-tools are read where they are", () => {
  const { notes, links } = libraryOf(
    scratch({
      ...RECORDS,
      "app/decisions/0007-a.md": '\uFEFF---\r\nstatus: "superseded by ADR-0008"\r\ndate: 2023-01-02\r\n---\r\n# A\r\n',
      "app/decisions/0008-b.md": "# B\n\n* Status: accepted\n* Date: 2023-05-06\n",
      "app/decisions/0009-c.md": "# C\n\n## Status\n\nPartly superseded by 0010\n",
      "app/decisions/0010-d.md": "# D\n\n* Status: proposed; supersedes ADR-0008\n",
      "app/decisions/0000-template.md": "# Title\n",
      "app/decisions/README.md": "# Index\n",
    }),
  );
  expect(
    notes.map((note) => [note.title, note.date, links.status(note), titles(links.successors(note))]).sort(),
  ).toEqual([
    ["1. Rebase freely", "2024-02-01", "superseded", ["2. Keep history"]],
    ["2. Keep history", "2025-03-04", "current", []],
    ["A", "2023-01-02", "superseded", ["B"]],
    ["B", "2023-05-06", "current", []],
    ["C", undefined, "current", []],
    ["D", undefined, "proposed", []],
  ]);
});

test("each result names its store", () => {
  const shared = scratch({ "docs/why/a.md": "# Queues at the company\n" });
  const repo = scratch({ "cerrojo.toml": `version = 1\n[notes]\nstores = ["${shared.root}", "../gone"]\n` });
  repo.cerrojo(["note", "add", "Queues here"]);
  repo.cerrojo(["note", "add", "Queues for me", "--store", "personal"]);
  const { notes, problems } = json(repo, "note", "search", "queues");
  expect(notes.map((note) => note.store).sort()).toEqual([shared.root, "personal", "project"]);
  expect(notes.find((note) => note.store === "personal").file.startsWith(repo.home)).toBe(true);
  expect(problems).toMatchObject([{ message: expect.stringContaining("../gone") }]);
});

test("a broken note is reported, and it and the rest are still searched", () => {
  const repo = scratch({
    "docs/why/a.md": "---\ndate: 2026-01-01\ntags: [x\n---\n# Queues, broken\n",
    "docs/why/b.md": "# Queues\n",
  });
  const { stdout, stderr, status } = repo.cerrojo(["note", "search", "queues"]);
  expect(status).toBe(0);
  expect(stderr).toMatch(/docs\/why\/a\.md:\d: The frontmatter is ignored/);
  expect(stdout).toMatch(/a\.md/);
  expect(stdout).toMatch(/b\.md/);
});

test("a secret is refused in a new note, and hidden in an old one", () => {
  const repo = scratch({ "docs/why/old.md": `# Old\n\nUse ${TOKEN}.\n` });
  for (const args of [[TOKEN], ["Key", "-m", `It is ${TOKEN}`], ["Key", "--tag", TOKEN]]) {
    const { status, stderr } = repo.cerrojo(["note", "add", ...args]);
    expect([status, stderr.includes("holds a secret"), stderr.includes(TOKEN)]).toEqual([2, true, false]);
  }
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(repo.cerrojo(["note", "show", "old"]).stdout).toContain("Use [secret].");
});

test("links lead neither a read nor a write out of the store", () => {
  const repo = scratch({
    "~/private/a.md": "# Private\n",
    "docs/why": { link: "../../home/private" },
    "docs/adr/0001-a.md": { link: "../../.env" },
    ".env": "# Key\n",
  });
  expect(libraryOf(repo).notes).toEqual([]);
  expect(repo.cerrojo(["note", "add", "X"]).status).toBe(2);
  expect(fs.readdirSync(repo.at("~/private"))).toEqual(["a.md"]);
});

test("whatever is typed stays text, in a file of the store", () => {
  const store = { name: "project", root: "/p", notesFolder: "/p/docs/why", recordFolders: [] };
  const odd = fc.string({
    unit: fc.constantFrom("a", "é", "../", "/", "\\", "\n", "---", ": ", "#", '"', "[", " "),
    minLength: 1,
  });
  fc.assert(
    fc.property(odd, odd, (title, tag) => {
      fc.pre(title.trim() !== "" && tag.trim() !== "");
      const { path, text } = planNote(store, { title, tags: [tag], body: title });
      expect(path).toMatch(/^\/p\/docs\/why\/[\w-]+\.md$/);
      const { note, problems } = parseNote(store, path, text, "note");
      expect([problems, note.title, note.tags]).toEqual([[], title.replace(/\s+/g, " ").trim(), [tag.trim()]]);
    }),
  );
});

test("twenty writers at once lose no note", async () => {
  const repo = scratch();
  const add = (i) =>
    promisify(execFile)(process.execPath, [CLI, "note", "add", "Same", "-m", `n${i}`], {
      cwd: repo.root,
      env: repo.env,
    });
  await Promise.all(Array.from({ length: 20 }, (_, i) => add(i)));
  expect(new Set(libraryOf(repo).notes.map((note) => note.body)).size).toBe(20);
});

test("two branches that each add a note merge", () => {
  const repo = scratch();
  for (const branch of ["one", "two"]) {
    repo.git("switch", "-qc", branch, "main");
    repo.cerrojo(["note", "add", "Same", "-m", branch]);
    repo.commit();
  }
  repo.git("merge", "-q", "--no-edit", "one");
  expect(libraryOf(repo).notes).toHaveLength(2);
});

test("a new decision follows the records that there are", () => {
  const [numbered, bare] = [scratch(RECORDS), scratch()];
  for (const repo of [numbered, bare]) expect(repo.cerrojo(["new", "decision", "Use SQS"]).status).toBe(0);
  expect(numbered.read("docs/adr/0003-use-sqs.md")).toMatch(/^# 3\. Use SQS[\s\S]*## Alternatives/);
  expect(libraryOf(bare).notes).toMatchObject([{ kind: "decision", status: "proposed", title: "Use SQS" }]);
});

test.each([
  ["2024-01-05", /\/\d{4}-\d\d-\d\d-use-sqs\.md/],
  ["20240105", /\/\d{4}[01]\d[0-3]\d-use-sqs\.md/],
])("after a record named by the date %s, a new one has today's", (date, name) => {
  const { stdout } = scratch({ [`docs/adr/${date}-use-redis.md`]: "# Use Redis\n" }).cerrojo([
    "new",
    "decision",
    "Use SQS",
  ]);
  expect(stdout).toMatch(name);
  expect(stdout).not.toContain("202401");
});

test("frontmatter that holds a second YAML document is a problem of that note alone", () => {
  const repo = scratch({ "docs/why/a.md": "---\ntags: a\n...\nb: 2\n---\n# Kept\n" }, { git: false });
  const { notes, problems } = JSON.parse(repo.cerrojo(["note", "list", "--json"]).stdout);
  expect(notes).toMatchObject([{ title: "Kept" }]);
  expect(problems).toMatchObject([{ at: { line: 2 }, message: expect.stringContaining("is ignored") }]);
});

test("a rule that the policy lacks is recorded with a warning", () => {
  const rules = ["no-force-push", "frozen"].map((id) => `[[rule]]\nid = "${id}"\nsay = "No."\n`).join("");
  const repo = scratch({ "cerrojo.toml": `version = 1\n${rules}` });
  const add = (id) => repo.cerrojo(["note", "add", "A", "-m", "B", "--rule", id]);
  expect(add("frozen")).toMatchObject({ status: 0, stderr: "" });
  expect(add("push")).toMatchObject({ status: 0, stderr: expect.stringContaining("The nearest is no-force-push.") });
  expect(add("unheard-of").stderr).toMatch(/There is no rule unheard-of.*The nearest is/);
  repo.write({ "cerrojo.toml": null });
  expect(add("frozen")).toMatchObject({ status: 0, stderr: expect.stringContaining("No rule loads") });
});

test("a library that is kept sees a note edited in place, added or removed in an old folder", () => {
  const repo = scratch({ "docs/why/a.md": "# Queues\n", "docs/why/b.md": "# Caches\n" });
  fs.utimesSync(repo.at("docs/why"), 1000, 1000);
  const library = libraryOf(repo);
  const titles = () => {
    library.refresh();
    return library.notes.map(({ title }) => title).sort();
  };
  fs.appendFileSync(repo.at("docs/why/a.md"), "\nThey absorb peaks.\n");
  expect(titles()).toEqual(["Caches", "Queues"]);
  expect(library.search("peaks")).toHaveLength(1);
  repo.write({ "docs/why/c.md": "# Retries\n" });
  fs.rmSync(repo.at("docs/why/b.md"));
  expect(titles()).toEqual(["Queues", "Retries"]);
});
