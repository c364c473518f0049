import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { denying, RUN_SCRIPT, SCRIPT, SETTINGS, withHook } from "../../src/analysis/checks/examples.ts";
import { openProject } from "../../src/analysis/checks/project.ts";
import { editsFor, planRepairs } from "../../src/analysis/checks/repair.ts";
import { runChecks } from "../../src/analysis/checks/run.ts";
import { withEdits } from "../../src/analysis/install/edits.ts";
import { memoryHost } from "../../src/host/memory.ts";
import { scratch } from "../support/scratch.ts";

const open = (world) => openProject(world, "/repo");
const plan = (world) => planRepairs(world, open, ({ severity }) => severity !== "info");
const worldOf = (files) => memoryHost(new Map(Object.entries(files).map(([name, text]) => [`/repo/${name}`, text])));

/** A rule as written, and as it should be afterwards. */
const rule = fc.constantFrom(
  (name) => [`Write(${name}/**)`, `Edit(${name}/**)`],
  (name) => [`bash(run ${name} *)`, `Bash(run ${name} *)`],
  (name) => [`Read(/etc/${name})`, `Read(//etc/${name})`],
  (name) => [`Edit(${name})`, `Edit(${name})`],
  (name) => [`Bash(${name} :*)`, `Bash(${name} :*)`],
);
const layout = fc.record({
  indent: fc.constantFrom(0, 2, 4, "\t"),
  eol: fc.constantFrom("\n", "\r\n"),
  mark: fc.constantFrom("", "\uFEFF"),
  end: fc.constantFrom("", "\n"),
});

test("repairs change the reported rules and no other byte, and a second run finds none", () => {
  fc.assert(
    fc.property(
      fc.array(rule, { maxLength: 8 }),
      layout,
      fc.string({ unit: "grapheme" }),
      (makers, { indent, eol, mark, end }, remark) => {
        const rules = makers.map((make, index) => make(`señal😀${index}`));
        const text = (side) => {
          const value = {
            _remark: remark.replaceAll("\uFFFD", ""),
            permissions: { allow: ["Write(src/**)"], deny: rules.map((pair) => pair[side]) },
          };
          return mark + `${JSON.stringify(value, null, indent)}${end}`.replaceAll("\n", eol);
        };
        const world = worldOf({ [SETTINGS]: text(0), "CLAUDE.md": "# Notes\n" });
        const { edits, repaired } = plan(world);
        const faulty = rules.filter(([before, after]) => before !== after);
        expect(edits).toEqual(
          faulty.length > 0 ? [{ kind: "write", path: `/repo/${SETTINGS}`, text: text(1), executable: false }] : [],
        );
        expect(repaired.map(({ message }) => message.split(" denies")[0]).sort()).toEqual(
          faulty.map(([before]) => before).sort(),
        );
        expect(plan(withEdits(world, edits)).edits).toEqual([]);
      },
    ),
    { numRuns: 60 },
  );
});

test("many neighbouring rules are removed in one run", () => {
  const names = Array.from({ length: 40 }, (_, index) => `f${index}`);
  const kept = names.map((name) => `Edit(${name})`);
  const world = worldOf(denying(...kept, ...names.map((name) => `Write(${name})`)));
  // An idle rule beside its twin is a suggestion, which `--fix --all` repairs.
  const { edits, repaired } = planRepairs(world, open, () => true);
  expect(edits[0].text).toBe(denying(...kept)[SETTINGS]);
  expect(repaired.map(({ at }) => at.line)).toEqual(names.map((_, index) => 44 + index));
});

test("a move keeps the text, and never replaces a file", () => {
  const moving = (files) =>
    editsFor(open(worldOf(files)), { repairs: [{ file: "/repo/a.md", moveTo: "/repo/b/c.md" }] });
  expect(moving({ "a.md": "A" })).toEqual([
    { kind: "delete", path: "/repo/a.md" },
    { kind: "write", path: "/repo/b/c.md", text: "A", executable: false },
  ]);
  expect(moving({ "a.md": "A", "b/c.md": "C" })).toEqual([]);
});

test("a dry run shows what a real run then does", () => {
  const repo = scratch(withHook(RUN_SCRIPT, { files: { [SCRIPT]: "#!/bin/sh\r\nexit 0\r\n" } }));
  const { stdout } = repo.cerrojo(["check", "--fix", "--dry-run"]);
  expect(stdout).toContain("new mode 100755");
  expect(stdout).toContain(`Would repair ${SCRIPT}:1  hook-shell-fault`);
  expect(repo.git("status", "--porcelain")).toBe("");
  expect(repo.cerrojo(["check", "--fix"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Changed 1 file."),
  });
  expect(repo.read(SCRIPT)).toBe("#!/bin/sh\nexit 0\n");
  expect(fs.statSync(repo.at(SCRIPT)).mode & 0o100).toBeTruthy();
});

test("a file that is not UTF-8, or is the user's, is left alone", () => {
  const latin1 = Buffer.from(denying("Write(señas)")[SETTINGS], "latin1");
  const users = denying("Write(a)")[SETTINGS];
  const repo = scratch({ [SETTINGS]: latin1, "~/.claude/settings.json": users });
  const options = { machine: true, managedDir: repo.managedDir };
  const openHere = (world) => openProject(world, repo.root, options);
  expect(runChecks(openHere(repo.host())).findings.filter(({ code }) => code === "write-rule-ignored")).toHaveLength(2);
  expect(planRepairs(repo.host(), openHere, () => true).edits).toEqual([]);
});

test("of sixteen broken links of mixed causes, --fix mends those with one outcome, and check reports the rest", () => {
  const skill = ".claude/skills/ship/SKILL.md";
  /** The page, the link as written, and the link afterwards if it can be mended. */
  const links = [
    ["CLAUDE.md", "[a](docs/setup.md)", "[a](guide/setup.md)"],
    ["CLAUDE.md", '[b](docs/setup.md#linux "Setup")', '[b](guide/setup.md#linux "Setup")'],
    ["CLAUDE.md", "[c][c]\n\n[c]: docs/setup.md", "[c][c]\n\n[c]: guide/setup.md"],
    ["CLAUDE.md", "[d](docs/api/)", "[d](guide/api/)"],
    ["CLAUDE.md", "[e](docs/first%20steps.md)", "[e](guide/first%20steps.md)"],
    ["CLAUDE.md", "[f](<docs/first steps.md>)", "[f](<guide/first%20steps.md>)"],
    ["CLAUDE.md", "![g](docs/flow.png)", "![g](guide/flow.png)"],
    ["CLAUDE.md", "| h |\n|-|\n| [h](/docs/twice.md) |", "| h |\n|-|\n| [h](/manual/twice.md) |"],
    ["CLAUDE.md", "[i](docs/Style.md)", "[i](docs/style.md)"],
    [skill, "[j](../../docs/style.md)", "[j](../../../docs/style.md)"],
    [skill, "[k](../../../../docs/style.md)", "[k](../../../docs/style.md)"],
    [skill, "[l](../../docs/setup.md)", "[l](../../../guide/setup.md)"],
    [".cursor/rules/a.mdc", "[m](mdc:docs/setup.md)", "[m](mdc:guide/setup.md)"],
    ["CLAUDE.md", "[n](docs/deleted.md)"],
    ["CLAUDE.md", "[o](docs/rewritten.md)"],
    [skill, "[p](references/never.md)"],
  ];
  const pages = (textOf) => {
    const texts = { [skill]: "---\nname: ship\ndescription: Ships.\n---\n" };
    for (const link of links) texts[link[0]] = `${texts[link[0]] ?? ""}\n${textOf(link)}\n`;
    return texts;
  };
  const moved = ["setup.md", "api/orders.md", "first steps.md", "flow.png", "twice.md"];
  const inFolder = (folder, content) => Object.fromEntries(moved.map((name) => [`${folder}/${name}`, content(name)]));
  const steps = (from) => Array.from({ length: 10 }, (_, step) => `Step ${from + step} of the release.\n`).join("");
  const repo = scratch([
    { ...pages(([, link]) => link), ...inFolder("docs", String), "docs/style.md": "Style" },
    { "docs/deleted.md": "Old", "docs/rewritten.md": steps(10) },
    { ...inFolder("docs", () => null), ...inFolder("guide", String) },
    { "guide/twice.md": null, "manual/twice.md": "twice.md" },
    { "docs/deleted.md": null, "docs/rewritten.md": null, "docs/release.md": steps(13) },
  ]);
  const reported = (...more) =>
    JSON.parse(repo.cerrojo(["check", "--json", ...more]).stdout)
      .findings.filter(({ code, severity }) => /link|path/.test(code) && severity === "warning")
      .map(({ message }) => message.split(" ")[0]);
  expect(reported()).toHaveLength(16);
  expect(reported("--fix")).toEqual(["references/never.md", "docs/deleted.md", "docs/rewritten.md"]);
  const expected = pages(([, link, mended = link]) => mended);
  expect(Object.fromEntries(Object.keys(expected).map((page) => [page, repo.read(page)]))).toEqual(expected);
});

test("--fix leads no link to an archived copy or from another checkout, and the summary says that it mends only a part", () => {
  const page = (guide, style) => `[a](${guide})\n\n[b](docs/old.md)\n\n# Style\n\n[c](${style})\n`;
  const repo = scratch([
    {
      "CLAUDE.md": page("docs/guide.md", "/Users/ana/shop/docs/style.md"),
      "docs/guide.md": "Guide",
      "docs/old.md": "Old",
      "docs/style.md": "Style",
    },
    { "docs/guide.md": null, "manual/guide.md": "Guide", "docs/old.md": null, "archive/old.md": "Old" },
  ]);
  expect(repo.cerrojo(["check"]).stdout.replace(/\s+/g, " ")).toContain("--fix repairs part of 1.");
  repo.cerrojo(["check", "--fix"]);
  expect(repo.read("CLAUDE.md")).toBe(page("manual/guide.md", "/Users/ana/shop/docs/style.md"));
});
