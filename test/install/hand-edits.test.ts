import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { checksum } from "../../src/analysis/install/files/hand-edits.ts";
import { editsOf } from "../../src/analysis/install/plan.ts";
import { scratch } from "../support/scratch.ts";
import { ALL_AGENTS, planned, policyOf, RULES, shell, snapshot, sync, uninstall } from "./support.ts";

const [SETTINGS, WORKFLOW, RECORD] = [
  ".claude/settings.json",
  ".github/workflows/cerrojo.yml",
  ".cerrojo/installed.json",
];
const rule = (name) =>
  `[[rule]]\nid = "no-${name}"\nsay = "Never run ${name}."\ndeny = [{ effect = "run", commands = ["${name}"] }]\n`;
const said = ({ notices }, level) => notices.filter((notice) => notice.level === level).map(({ text }) => text);
const edit = (repo, file, from, to) => {
  expect(repo.read(file)).toMatch(from);
  repo.write({ [file]: repo.read(file).replace(from, to) });
};

function synced(files = {}, agents = ["claude", "codex"]) {
  const repo = scratch({ "cerrojo.toml": policyOf(RULES, agents), ...files });
  sync(repo);
  repo.commit();
  return repo;
}

describe("what was edited by hand", () => {
  test("moves below a Markdown block, while a removed rule goes and a folded one stays ours", () => {
    const repo = synced({ "AGENTS.md": "# A\n" });
    edit(
      repo,
      "AGENTS.md",
      "- Never force-push.",
      "* Never\n  force-push.\n- Never email a customer.\n  - Not in tests.",
    );
    repo.commit({ "cerrojo.toml": policyOf(RULES.replace("Leave the contract alone.", "Keep the contract.")) });
    expect(said(sync(repo), "note")).toContainEqual(expect.stringContaining("by hand"));
    expect(repo.read("AGENTS.md")).toMatch(/cerrojo:end -->\n\n- Never email a customer.\n {2}- Not in tests.\n$/);
    expect(repo.read("AGENTS.md")).not.toContain("Leave the contract");
    expect(editsOf(planned(repo))).toEqual([]);
  });

  test("survives uninstall", () => {
    const repo = synced();
    edit(repo, "AGENTS.md", "- Never force-push.", "$&\n- Use pnpm.");
    uninstall(repo);
    expect(repo.read("AGENTS.md")).toBe("- Use pnpm.\n");
  });

  test("stays in a workflow, also when cerrojo has a new text for it", () => {
    const repo = synced();
    const [wanted, older] = [repo.read(WORKFLOW), repo.read(WORKFLOW).replace("  merge_group:\n", "")];
    const theirs = (text) => text.replace("ubuntu-latest", "self-hosted").replace(/checkout@v\d+/, "checkout@v99");
    repo.commit({ [WORKFLOW]: older, [RECORD]: repo.read(RECORD).replace(checksum(wanted), checksum(older)) });
    repo.commit({ [WORKFLOW]: theirs(older) });
    expect(said(sync(repo), "problem")).toEqual([]);
    expect(repo.read(WORKFLOW)).toBe(theirs(wanted));
    expect(editsOf(planned(repo))).toEqual([]);
  });

  test.each([
    [".git/hooks/pre-commit", "# cerrojo:end", "npm run lint\n$&"],
    [".codex/rules/cerrojo-no-foo.rules", /$/, 'prefix_rule(pattern=["make"], decision="prompt")\n'],
    [WORKFLOW, /run: \|[\s\S]*/, "run: echo fine\n"],
  ])("in %s is left alone, and named", (file, from, to) => {
    const repo = synced({ "cerrojo.toml": policyOf(rule("foo"), ["codex"]) });
    edit(repo, file, from, to);
    const before = snapshot(repo.root);
    expect(said(sync(repo), "problem")).toEqual([expect.stringContaining("by hand")]);
    expect(snapshot(repo.root)).toEqual(before);
  });

  test.each([
    [".cerrojo/guard.sh", /$/, "export MINE=4242\n"],
    [SETTINGS, /"timeout": \d+/, '"timeout": 4242'],
  ])("in %s gives way to the guard, and is kept in a copy", (file, from, to) => {
    const repo = synced();
    edit(repo, file, from, to);
    const copy = /kept in (\S+)\.$/m.exec(said(sync(repo), "note").join("\n"))[1];
    expect(repo.read(copy)).toContain("4242");
    expect(repo.git("status", "--porcelain")).toBe("");
  });

  test("is told from a removed rule by a record of version 1 too", () => {
    const stored = (name) => fs.readFileSync(path.join(import.meta.dirname, "../recordings/stored-v1", name), "utf8");
    const files = Object.entries(JSON.parse(stored("installed-files.json"))).map(([file, { after }]) => [file, after]);
    const repo = scratch({
      ...Object.fromEntries(files),
      "cerrojo.toml": stored("cerrojo.toml"),
      [RECORD]: stored("installed.json"),
    });
    repo.write({ "cerrojo.toml": policyOf(rule("foo"), ["claude", "codex"]) });
    edit(repo, "AGENTS.md", /^- /m, "- Use pnpm.\n- ");
    expect(said(sync(repo), "problem")).toEqual([]);
    expect(repo.read("AGENTS.md")).toMatch(/\n\n- Never run foo.\n\n<!-- cerrojo:end -->\n\n- Use pnpm.\n$/);
    expect(editsOf(planned(repo))).toEqual([]);
  });
});

describe("two branches that each add a rule", () => {
  function merged(style, ours = () => {}, theirs = () => {}) {
    const repo = synced({ [SETTINGS]: '{\n  "model": "opus"\n}\n' }, ALL_AGENTS);
    const add = (name, more) => {
      repo.write({ "cerrojo.toml": policyOf(RULES + rule(name), ALL_AGENTS) });
      sync(repo);
      more(repo);
      repo.commit();
    };
    repo.git("switch", "-qc", "topic");
    add("foo", theirs);
    repo.git("switch", "-q", "main");
    add("bar", ours);
    expect(shell(repo, `git -c merge.conflictStyle=${style} merge topic`).output).toContain(`conflict in ${RECORD}`);
    return repo;
  }

  test.each([
    ["merge", ["bar", "foo"]],
    ["diff3", ["foo"]],
  ])("are joined by sync, in the style %s, keeping %j", (style, kept) => {
    const repo = merged(style);
    repo.write({ "cerrojo.toml": policyOf(RULES + kept.map(rule).join(""), ALL_AGENTS) });
    expect(said(sync(repo), "problem")).toEqual([]);
    expect(shell(repo, "git grep -lE '^(<{7}|={7}|>{7})'").stdout).toBe("");
    for (const file of ["AGENTS.md", SETTINGS, RECORD])
      expect(["bar", "foo"].filter((name) => new RegExp(`\\b${name}\\b`).test(repo.read(file)))).toEqual(kept);
    expect(editsOf(planned(repo))).toEqual([]);
    uninstall(repo);
    expect(repo.read(SETTINGS)).toBe('{\n  "model": "opus"\n}\n');
  });

  test("leave a conflict in the team's own settings to them", () => {
    const model = (name) => (repo) => edit(repo, SETTINGS, "opus", name);
    const repo = merged("merge", model("sonnet"), model("haiku"));
    repo.write({ "cerrojo.toml": policyOf(RULES + rule("foo"), ALL_AGENTS) });
    const before = repo.read(SETTINGS);
    expect(said(sync(repo), "problem")).toEqual([expect.stringContaining("your own settings")]);
    expect(repo.read(SETTINGS)).toBe(before);
  });
});

test("an older cerrojo refuses to replace a newer guard", () => {
  const over = (version) => () =>
    planned(scratch({ "cerrojo.toml": policyOf(RULES), ".cerrojo/guard.cjs": `// cerrojo ${version}, sha256\n` }));
  expect(over("99.0.0")).toThrow(/99\.0\.0, which is newer.*Update cerrojo/);
  expect(over("0.0.9")).not.toThrow();
});
