import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { denying, RUN_SCRIPT, SCRIPT, withHook } from "../../src/analysis/checks/examples.ts";
import { openProject, SETTINGS } from "../../src/analysis/checks/project.ts";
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
