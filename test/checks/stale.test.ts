import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { missingExtension } from "../../src/analysis/checks/agents/missing-extension.ts";
import { claimedLockMissing } from "../../src/analysis/checks/enforcement/claimed-lock-missing.ts";
import { openProject } from "../../src/analysis/checks/project.ts";
import * as qualityChecks from "../../src/analysis/checks/quality/index.ts";
import { planRepairs } from "../../src/analysis/checks/repair.ts";
import { runChecks } from "../../src/analysis/checks/run.ts";
import { staleChecks } from "../../src/analysis/checks/stale/index.ts";
import { memoryHost } from "../../src/host/memory.ts";
import { applyTextEdits } from "../../src/syntax/formats/text-edit.ts";
import { scratch } from "../support/scratch.ts";

const run = (host, root) =>
  runChecks(openProject(host, root), [
    ...staleChecks,
    missingExtension,
    ...Object.values(qualityChecks),
    claimedLockMissing,
  ]);

const severities = (repo) => run(repo.host(), repo.root).findings.map(({ severity }) => severity);

const NOTES = [
  "# Guía",
  "",
  "El cliente está en `lib/db.ts:12`; lee la [guía](./docs/año.md#uso) y termina con `/ship`.",
  "",
  "1. Siembra:",
  "   ```sh",
  "   npm run build && npm run seed",
  '   bash "./bin/seed.sh" --all',
  "   ```",
  "",
].join("\n");

const scripts = (seed) => JSON.stringify({ scripts: { build: "tsc", [seed]: "node seed" } }, null, 2);
const moves = {
  "lib/db.ts": "src/db.ts",
  "docs/año.md": "manual/año.md",
  "bin/seed.sh": "tools/seed.sh",
  ".claude/commands/ship.md": ".claude/commands/release.md",
};
const under = (folder, files) => Object.fromEntries(files.map(([name, content]) => [folder + name, content]));
const reorganised = (notes, folder = "") =>
  scratch([
    under(folder, [
      ["CLAUDE.md", notes],
      [".claude/settings.json", "{}"],
      ["package.json", scripts("seed")],
      ...Object.keys(moves).map((old) => [old, `Text number ${old.length}.`]),
    ]),
    under(folder, [
      ["package.json", scripts("db:seed")],
      ...Object.entries(moves).flatMap(([old, now]) => [
        [old, null],
        [now, `Text number ${old.length}.`],
      ]),
    ]),
  ]);

test.each([
  ["plain", (text) => text, ""],
  ["with a BOM and CRLF", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`, ""],
  ["in a project below the top of its repository", (text) => text, "apps/web/"],
])("repairs change the names and nothing else: %s", (_name, saved, folder) => {
  const repo = reorganised(saved(NOTES), folder);
  const { findings } = run(repo.host(), repo.at(folder));
  const edits = findings.flatMap(({ repairs }) => repairs.flatMap((repair) => repair.edits));
  const expected = NOTES.replace("lib/db", "src/db")
    .replace("./docs/año", "manual/año")
    .replace("/ship", "/release")
    .replace("run seed", "run db:seed")
    .replace("./bin/", "./tools/");
  expect(applyTextEdits(saved(NOTES), edits)).toBe(saved(expected));
  expect(findings.map(({ at }) => at.line)).toEqual([3, 3, 3, 7, 8]);
});

function historyAsked(repo) {
  const host = repo.host();
  const real = host.repository(repo.root);
  const asked = [];
  const git = (args, input) => {
    if (/^(?:log|diff-tree|cat-file|grep)$/.test(args[0])) asked.push(args[0]);
    return real.git(args, input);
  };
  const counted = { ...real, git };
  run({ ...host, repository: () => counted }, repo.root);
  return asked.sort();
}

test("git is asked no more often for twenty stale lines than for one, and not at all when nothing is missing", () => {
  const notes = (count) =>
    Array.from({ length: count }, (_, n) => `${NOTES}\nCall \`addTax${n}\`, see \`old${n}.pkl\`.\n\n`).join("");
  expect(historyAsked(reorganised(notes(20)))).toEqual(historyAsked(reorganised(notes(1))));
  expect(historyAsked(reorganised("The client is `src/db.ts`. Rebase on `origin/main`."))).toEqual([]);
});

test("a namesake is offered for a deleted file only if it came with or after the deletion", () => {
  const fixAfter = (before, after) => {
    const repo = scratch([
      { "AGENTS.md": "Run `hooks/install.sh`.", "hooks/install.sh": "a", ...before },
      { "hooks/install.sh": null, ...after },
    ]);
    return run(repo.host(), repo.root).findings.map(({ fix }) => fix);
  };
  const namesake = { "scripts/install.sh": "quite another text" };
  expect(fixAfter({}, namesake)).toEqual(["write `scripts/install.sh`, if that is the one meant."]);
  expect(fixAfter(namesake, {})).toEqual(["remove the mention, or name what replaced it."]);
});

test("--fix mends every link to a moved folder, with its text, so that a clean check means clean pages", () => {
  const pages = (folder, up) => ({
    "CLAUDE.md": `[\`${folder}/a.md\`](${folder}/a.md), never [b](./${folder}/b.md#top)\n\n\`\`\`sh\ncat ${folder}/a.md\n\`\`\``,
    ".claude/skills/s/SKILL.md": `Don't guess: see [a](../../../${folder}/a.md) and [the log](${up}LOG.md).`,
    ".claude/skills/s/references/more.md": `For example, read the [old notes](../../../../${folder}/b.md).`,
  });
  const docs = (folder, content = (name) => `Page ${name}.`) => ({
    [`${folder}/a.md`]: content("a"),
    [`${folder}/b.md`]: content("b"),
  });
  const move = (from, to) => ({ ...docs(from, () => null), ...docs(to) });
  const repo = scratch([
    { ...pages("docs", "../../"), ...docs("docs"), "LOG.md": "" },
    move("docs", "guide"),
    move("guide", "manual"),
  ]);
  const { edits } = planRepairs(
    repo.host(),
    (world) => openProject(world, repo.root),
    ({ severity }) => severity !== "info",
  );
  const mended = Object.fromEntries(edits.map((edit) => [path.relative(repo.root, edit.path), edit.text]));
  const expected = pages("manual", "../../../");
  expect(mended).toEqual({ ...expected, "CLAUDE.md": expected["CLAUDE.md"].replace("./manual", "manual") });
});

test.each([
  ["at the top of its repository", ""],
  ["below the top", "apps/web/"],
])("a renamed function is found in a project %s, with CRLF, and its new name is given", (_name, folder) => {
  const code = (name) => `export function ${name}() {}\r\n`;
  const repo = scratch([
    under(folder, [
      ["CLAUDE.md", "# Cart\r\n\r\nCall `addTax`.\r\n"],
      [".claude/settings.json", "{}"],
      ["mi año.ts", code("addTax")],
    ]),
    under(folder, [["mi año.ts", code("withTax")]]),
  ]);
  const { findings } = run(repo.host(), repo.at(folder));
  expect(findings).toMatchObject([{ code: "stale-name", at: { line: 3 }, fix: expect.stringContaining("`withTax`") }]);
});

test("a git without PCRE finds the same stale name, and one that cannot search reports none", () => {
  const repo = scratch([
    {
      "CLAUDE.md": "Call `addTax` in `src/a.ts`, then `addTip`.",
      "src/a.ts": "function addTax() {}\nfunction addTip() {}",
    },
    { "src/a.ts": "function addTip() {}" },
  ]);
  const refusing = (word) => {
    const real = repo.host().repository(repo.root);
    const limited = { ...real, git: (args, input) => (args.includes(word) ? undefined : real.git(args, input)) };
    return run({ ...repo.host(), repository: () => limited }, repo.root).findings.map(({ message }) => message);
  };
  expect(refusing("-P")).toEqual([expect.stringContaining("`addTax` is no longer in the code")]);
  expect(refusing("grep")).toEqual([]);
});

test("what one commit deleted is one finding", () => {
  const repo = scratch([
    { "CLAUDE.md": "See `api/a.ts`.\n\nSee `web/b.ts`.", "api/a.ts": "a", "web/b.ts": "b" },
    { "api/a.ts": null, "web/b.ts": null },
  ]);
  expect(run(repo.host(), repo.root).findings.map(({ group }) => group)).toEqual([1, 1]);
});

test("a shallow clone reports what the files show, cites no commit and repairs nothing", () => {
  const repo = reorganised(NOTES);
  const clone = path.join(repo.top, "clone");
  repo.git("clone", "-q", "--depth=1", `file://${repo.root}`, clone);
  const { findings, limits } = run(repo.host(), clone);
  expect(findings.map(({ code }) => code)).toEqual(["broken-link", "missing-task"]);
  expect(findings.filter(({ message, repairs }) => repairs || /moved|deleted|renamed/.test(message))).toEqual([]);
  expect(limits.join()).toContain("shallow");
});

test("a page that came with many others is left alone, unless a shallow clone hides how it came", () => {
  const kit = Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`.claude/commands/step${n}.md`, `Step ${n}.`]));
  const repo = scratch([{ "main.ts": "" }, { ...kit, ".claude/commands/start.md": "See [it](./hook.md)." }]);
  const clone = path.join(repo.top, "clone");
  repo.git("clone", "-q", "--depth=1", `file://${repo.root}`, clone);
  expect(severities(repo)).toEqual([]);
  expect(run(repo.host(), clone).findings.map(({ code }) => code)).toEqual(["broken-link"]);
});

test.each([
  ["a folder that the line was written of", [{ "CLAUDE.md": "See `libs/`.", "libs/a.ts": "a" }, {}], "warning"],
  ["a folder named only after it went", [{ "libs/a.ts": "a" }, { "CLAUDE.md": "See `libs/`." }], "info"],
  ["a folder that held only data", [{ "CLAUDE.md": "See `libs/`.", "libs/a.db": "a" }, {}], "info"],
  [
    "a line that has since moved to AGENTS.md",
    [
      { "CLAUDE.md": "See `libs/`.", "libs/a.ts": "a" },
      { "CLAUDE.md": null, "AGENTS.md": "See `libs/`." },
    ],
    "warning",
  ],
])("the repository before a removal decides the severity: %s", (_name, [before, after], severity) => {
  const removed = Object.keys(before).find((name) => name.startsWith("libs/"));
  const repo = scratch([{ ...before, "main.ts": "" }, { [removed]: null }, { ...after, "main.ts": "later" }]);
  expect(severities(repo)).toEqual([severity]);
});

const KNOWN = "Routes are in `src/api/users.ts` and `src/api/orders.ts`.\n\n";
const SKILL = ".claude/skills/a/SKILL.md";
const COMMAND = ".claude/commands/a.md";

test.each([
  ["an entry of a list", "CLAUDE.md", "- `src/api/carts.ts` holds carts", "warning"],
  ["an entry after a label", "CLAUDE.md", "- **Carts**: `src/api/carts.ts`", "warning"],
  ["the same in a command", COMMAND, "- **Carts**: `src/api/carts.ts`", "info"],
  ["the same in a subfolder's notes", "src/CLAUDE.md", "- **Carts**: `src/api/carts.ts`", "warning"],
  ["data in a subfolder's notes", "src/CLAUDE.md", "- **Carts**: `src/api/carts.json`", "info"],
  ["in the middle of a sentence", "CLAUDE.md", "The planner hands over `src/api/T-342.md` then.", "info"],
  ["an entry of a skill's list", SKILL, "- `src/api/carts.ts` holds carts", "info"],
  ["a page in a command's list", COMMAND, "- `src/api/carts.md` from the analyst", "info"],
  ["a page that a command sends to", COMMAND, "See `src/api/carts.md`.", "info"],
  ["data that a command reads", COMMAND, "Read `src/api/carts.json`.", "info"],
])("the wording decides the severity of a path that git never knew: %s", (_name, file, text, severity) => {
  const repo = scratch({ "src/api/users.ts": "", "src/api/orders.ts": "", [file]: KNOWN + text });
  expect(severities(repo)).toEqual([severity]);
});

test.each([
  ["web/CLAUDE.md", "- `src/api/carts.ts`"],
  [".claude/agents/a.md", "Run `bash src/api/carts.sh`."],
])("a page whose other paths exist is the team's own, and warns without history: %s", (page, line) => {
  const files = ["users", "orders", "items", "taxes"].map((name) => `src/api/${name}.ts`);
  const text = `${files.map((file) => `- \`${file}\`\n`).join("")}${line}`;
  const repo = scratch({ ...Object.fromEntries(files.map((file) => [file, ""])), [page]: text });
  expect(severities(repo)).toEqual(["warning"]);
});

test.each([
  ["CLAUDE.md", "warning"],
  [COMMAND, "info"],
])("an example in %s whose file has moved gets a severity of %s", (file, severity) => {
  const before = { [file]: "Cite a file, e.g. `lib/db.ts`.", "lib/db.ts": "client" };
  expect(severities(scratch([before, { "lib/db.ts": null, "src/db.ts": "client" }]))).toEqual([severity]);
});

test.each([
  ["read", "Read `docs/plan.md`.", "docs/plan.md", "warning"],
  ["written by the agent", "Write to `docs/plan.md`.", "docs/plan.md", "info"],
  ["in a folder that the agent fills", "Read `docs/plan.md`, then `docs/<task>.md`.", "docs/plan.md", "info"],
  ["code that the agent writes", "Write routes in `docs/plan.ts`.", "docs/plan.ts", "warning"],
])("a moved file that is %s", (_name, text, file, severity) => {
  const before = { "CLAUDE.md": text, [file]: "The plan." };
  const after = { [file]: null, [`done/${path.basename(file)}`]: "The plan." };
  expect(new Set(severities(scratch([before, after])))).toEqual(new Set([severity]));
});

test("a page that is archived again and again is only a suggestion", () => {
  const round = (name) => [{ "docs/plan.md": name }, { "docs/plan.md": null, [`archive/${name}/plan.md`]: name }];
  const repo = scratch([{ "CLAUDE.md": "Read `docs/plan.md`." }, ...round("first"), ...round("second")]);
  expect(severities(repo)).toEqual(["info"]);
});

test.each([
  ["docs/style.md", "warning"],
  ["docs/refactor_report.md", "info"],
])("a command's deleted page %s gets a severity of %s", (page, severity) => {
  const before = { [COMMAND]: `Padrão: \`${page}\``, [page]: "Text." };
  expect(severities(scratch([before, { [page]: null }]))).toEqual([severity]);
});

test("a line of a diagram that could be a command gives one finding", () => {
  const before = {
    "CLAUDE.md": "```\nsrc/\n└── a.ts\ndb/seeds/   # Seeds\n```",
    "src/a.ts": "",
    "db/seeds/a.sql": "a",
  };
  expect(severities(scratch([before, { "db/seeds/a.sql": null }]))).toEqual(["warning"]);
});

test("a project below the top of its repository may link to the pages above it", () => {
  const web = { "CLAUDE.md": "See [it](../docs/a.md).", ".claude/settings.json": "{}", "docs/a.md": "Ours." };
  const repo = scratch({ ...under("web/", Object.entries(web)), "docs/a.md": "Everyone's." });
  expect(run(repo.host(), repo.at("web")).findings).toEqual([]);
});

test("nothing is said of what lies in a submodule", () => {
  const repo = scratch({ "CLAUDE.md": "Read the [guide](sdk/docs/guide.md)." });
  repo.git("update-index", "--add", "--cacheinfo", `160000,${repo.git("rev-parse", "HEAD").trim()},sdk`);
  expect(run(repo.host(), repo.root).findings).toEqual([]);
});

test("no text makes a check crash", () => {
  const piece = fc.constantFrom(
    ...["`", "```sh\n", "\n", "\n- ", " ", "|", "[a](", ")", "%", "../", "/", "src/", "a.ts", "├── ", "*", "<", "cd "],
    ...["Never ", "run ", "edit ", "npm run ", "make ", "constructor", "React 1", "hook blocks ", "$(", "é", "\\"],
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      const files = { "CLAUDE.md": pieces.join(""), "src/b.ts": "", "package.json": "{", Makefile: "a:" };
      const host = memoryHost(new Map(Object.entries(under("/r/", Object.entries(files)))));
      expect(run(host, "/r").failures).toEqual([]);
    }),
    { numRuns: 300 },
  );
});
