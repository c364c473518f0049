import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { settle } from "../../src/analysis/install/files/settle.ts";
import { editsOf } from "../../src/analysis/install/plan.ts";
import { planUninstall } from "../../src/analysis/install/uninstall.ts";
import { applyEdits } from "../../src/host/machine/write.ts";
import { parseYaml } from "../../src/syntax/formats/yaml.ts";
import { scratch } from "../support/scratch.ts";
import { ALL_AGENTS, planned, policyOf, RULES, snapshot, sync, uninstall, writesOf } from "./support.ts";

const committedEdits = (plan) => editsOf(plan).filter(({ path }) => !path.includes("/.git/"));

const CHECKED = `${RULES}[[rule]]\nid = "api"\nsay = "Keep fields."\nscope = ["src/**"]\ncheck = "true"\n`;
const policy = { "cerrojo.toml": policyOf(CHECKED, ALL_AGENTS) };
const theirHook = { matcher: "Bash", hooks: [{ type: "command", command: "./mine.sh" }] };
const theirSettings = {
  model: "opus",
  hooks: { PreToolUse: [theirHook] },
  permissions: { deny: ["Bash(git push -f)"] },
};
const SETTINGS = ".claude/settings.json";
const problems = (plan) => plan.notices.filter(({ level }) => level === "problem");

const projects = {
  "nothing at all": {},
  "tabs, CRLF, a BOM and no last line break": {
    [SETTINGS]: `\uFEFF${JSON.stringify(theirSettings, null, "\t").replaceAll("\n", "\r\n")}`,
    "AGENTS.md": "\uFEFF# Guía\r\n\r\nUsa pnpm.",
    "CLAUDE.md": "@AGENTS.md",
    ".prettierignore": "dist",
  },
  "one line, comments and empty containers": {
    [SETTINGS]: '{"permissions":{"deny":[ ]},"hooks":{\n}}',
    ".gemini/settings.json": '{\n  // ours\n  "theme": "x" // dark\n}\n',
    ".codex/hooks.json": "",
    ".codex/config.toml": 'model = "x"\n',
    ".cursor/cli.json": '{ "permissions": { "allow": ["Shell(ls)"] } }',
    "AGENTS.md": "",
  },
  links: {
    "docs/guide.md": "# Guide\n\n\n",
    "AGENTS.md": { link: "docs/guide.md" },
    "CLAUDE.md": { link: "AGENTS.md" },
    "config/claude/settings.json": "{}\n",
    ".claude": { link: "config/claude" },
  },
  husky: { ".husky/pre-commit": { executable: '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\nnpm test\n' } },
  "husky without a first line": { ".husky/pre-commit": "npm test", ".husky/pre-push": "" },
  lefthook: {
    "lefthook.yml": "# hooks\npre-commit:\n  jobs:\n    - run: npm test",
    ".aider.conf.yml": "read:\n- A.md\n",
  },
  "pre-commit": { ".pre-commit-config.yaml": "repos: # all\r\n  # first\r\n-   repo: meta\r\n    hooks: []\r\n" },
  "an empty list, and one name for a list": {
    ".pre-commit-config.yaml": "repos: []\n",
    ".aider.conf.yml": "read: A.md # ours\r\nmodel: x",
  },
  "lists on one line": { "lefthook.yml": "extends: ['a b.yml', c.yml]", ".aider.conf.yml": "read: ~\n" },
  "JSONC with trailing commas": {
    "biome.jsonc": '{\n  // ours\n  "overrides": [\n    { "includes": ["a"], },\n  ],\n}\n',
    "lefthook.jsonc": '{\n  "colors": false,\n}\n',
  },
  "a hook of this clone": { ".git/hooks/pre-commit": { executable: "#!/bin/bash\nexit 0" } },
};

test.each(Object.entries(projects))(
  "%s: a second sync changes nothing, and uninstall restores every byte",
  (_, files) => {
    const repo = scratch({ ...policy, ...files });
    const before = snapshot(repo.root);
    expect(problems(sync(repo, { sandbox: true, mcp: true }))).toEqual([]);
    expect(repo.read(SETTINGS)).toContain("guard.sh");
    expect(repo.read("AGENTS.md")).toContain("Never force-push.");
    for (const file of Object.keys(files).filter((name) => /\.ya?ml$/.test(name))) {
      expect(repo.read(file)).toContain("cerrojo:begin");
      expect(parseYaml(repo.read(file)).error).toBeUndefined();
    }
    expect(editsOf(planned(repo))).toEqual([]);
    uninstall(repo);
    expect(snapshot(repo.root)).toEqual(before);
  },
);

test.each([[[]], [["-c", "core.autocrlf=true"]]])("uninstall restores every byte in a fresh clone %j", (settings) => {
  const repo = scratch({
    ...policy,
    ...projects["one line, comments and empty containers"],
    ...projects.husky,
    "AGENTS.md": "# A\n",
  });
  sync(repo);
  repo.commit();
  const clone = { ...repo, root: repo.at("../clone") };
  repo.git("clone", "-q", ...settings, ".", clone.root);
  expect(committedEdits(planned(clone))).toEqual([]);
  uninstall(clone);
  repo.git("-C", clone.root, "add", "-A");
  expect(repo.git("-C", clone.root, "diff", "--cached", "--stat", "HEAD~1")).toBe("");
});

test("a list that stood on one line keeps its items, and those that people add later", () => {
  const repo = scratch({ ...policy, "lefthook.yml": "extends: [a.yml] # shared\n" });
  const listed = () => parseYaml(repo.read("lefthook.yml")).value.extends;
  sync(repo);
  expect(listed()).toEqual([".cerrojo/lefthook.yml", "a.yml"]);
  repo.write({ "lefthook.yml": `${repo.read("lefthook.yml")}  - b.yml\n` });
  uninstall(repo);
  expect(listed()).toEqual(["a.yml", "b.yml"]);
  expect(repo.read("lefthook.yml")).not.toContain("cerrojo");
});

test("uninstall keeps what people have changed since, and a deny rule that was theirs", () => {
  const repo = scratch({ ...policy, [SETTINGS]: JSON.stringify(theirSettings) });
  sync(repo);
  const settings = JSON.parse(repo.read(SETTINGS));
  settings.permissions.deny.push("WebSearch");
  settings.hooks.PreToolUse[1].hooks[0].timeout = 5;
  settings.hooks.PreToolUse[1].hooks.push(...theirHook.hooks);
  const workflow = ".github/workflows/cerrojo.yml";
  repo.write({
    [SETTINGS]: JSON.stringify(settings, null, 4),
    "AGENTS.md": `${repo.read("AGENTS.md")}\nUse pnpm.\n`,
    ".aider.conf.yml": `${repo.read(".aider.conf.yml")}  - MINE.md\n`,
    [workflow]: `${repo.read(workflow)}      - run: mine\n`,
  });
  const { notices } = uninstall(repo);
  expect(JSON.parse(repo.read(SETTINGS))).toEqual({
    model: "opus",
    hooks: { PreToolUse: [theirHook, { hooks: theirHook.hooks }] },
    permissions: { deny: ["Bash(git push -f)", "WebSearch"] },
  });
  expect(repo.read("AGENTS.md")).toBe("Use pnpm.\n");
  expect(repo.read(".aider.conf.yml")).toBe("read:\n  - MINE.md\n");
  expect(notices.map(({ file }) => file)).toEqual([repo.at(workflow)]);
  expect(fs.existsSync(repo.at(".cerrojo"))).toBe(false);
});

test("a rule that leaves the policy leaves every lock, and watch mode writes no native rule", () => {
  const repo = scratch(policy);
  sync(repo);
  expect(repo.read(SETTINGS)).toContain("Edit(/api/contract/**)");
  repo.write({ "cerrojo.toml": `mode = "watch"\n${policyOf(RULES)}` });
  sync(repo);
  expect(Object.keys(JSON.parse(repo.read(SETTINGS)))).toEqual(["hooks"]);
  repo.write({ "cerrojo.toml": policyOf(RULES.replace('effect = "write"', 'effect = "read"')) });
  sync(repo);
  expect(repo.read(SETTINGS)).not.toMatch(/Stop|PostToolUse/);
  expect([".codex", ".cursor", "GEMINI.md"].filter((name) => fs.existsSync(repo.at(name)))).toEqual([]);
});

test("outside git, uninstall leaves the copy of a hand edit that sync overwrote", () => {
  const repo = scratch(policy, { git: false });
  sync(repo);
  repo.write({ ".cerrojo/guard.sh": "# mine\n" });
  sync(repo);
  uninstall(repo);
  expect(Object.values(snapshot(repo.at(".cerrojo")))).toContain("0 # mine\n");
});

test("sync names the locks that git ignores, and the line that hides them", () => {
  const { notices } = planned(scratch({ ...policy, ".gitignore": ".claude/\n" }));
  expect(notices.map(({ text }) => text).join()).toMatch(/\(\.gitignore:1\).*`git add -f \.claude\/settings\.json/);
});

test("with the guard's folder deleted, the last commit says what is ours", () => {
  const repo = scratch(policy);
  const before = snapshot(repo.root);
  sync(repo);
  repo.commit();
  repo.write({ ".cerrojo": null });
  uninstall(repo);
  expect(snapshot(repo.root)).toEqual(before);
});

describe("a run that is cut short after any write", () => {
  const files = { "cerrojo.toml": policyOf(RULES), [SETTINGS]: JSON.stringify(theirSettings), "CLAUDE.md": "# A\n" };
  const cutAfter = (plan, count) => {
    for (const { edit, root } of writesOf(plan).slice(0, count)) applyEdits([edit], root);
    return count < writesOf(plan).length;
  };

  test("of sync is finished by the next, and can still be undone", () => {
    const repo = scratch(files, { git: false });
    const before = snapshot(repo.root);
    sync(repo);
    const whole = snapshot(repo.root);
    uninstall(repo);
    for (let count = 1; cutAfter(planned(repo), count); count++) {
      if (repo.read(SETTINGS).includes("guard.sh")) expect(fs.existsSync(repo.at(".cerrojo/guard.cjs"))).toBe(true);
      sync(repo);
      expect(snapshot(repo.root)).toEqual(whole);
      cutAfter(planUninstall(repo.host(), repo.root), count);
      uninstall(repo);
      expect(snapshot(repo.root)).toEqual(before);
    }
  });
});

test.each([
  ["a trailing comma", { [SETTINGS]: '{\n  "a": 1,\n}' }, /trailing comma/, 2],
  ["a comment, which Claude Code rejects", { [SETTINGS]: "{\n\n// no\n}" }, /comment/, 3],
  ["a list in place of an object", { [SETTINGS]: '{\n"hooks": []}' }, /`hooks` is not an object/, 2],
  ["UTF-16", { [SETTINGS]: Buffer.from("\uFEFF{}", "utf16le") }, /not UTF-8/],
  ["Latin-1", { "AGENTS.md": Buffer.from("año", "latin1") }, /not UTF-8/],
  ["a stray mark", { "AGENTS.md": "a\n<!-- cerrojo:begin -->\nmine\n" }, /not one pair/, 2],
  ["a link out of the project", { "AGENTS.md": { link: "../home/notes.md" } }, /leads out/],
  ["a file in our place", { ".github/workflows/cerrojo.yml": "name: mine\n" }, /did not write it/],
  ["a hook in Python", { ".githooks/pre-commit": "#!/usr/bin/env python3\n" }, /not a shell script/, 1],
  [
    "a list in brackets over lines",
    { "lefthook.yml": "extends: [\n  a.yml]\n" },
    /yourself: - .cerrojo\/lefthook.yml/,
    1,
  ],
])("%s is reported and left alone, and the rest is done", (_, files, message, line = undefined) => {
  const repo = scratch({ "cerrojo.toml": policyOf(RULES), ...files });
  const [name] = Object.keys(files);
  const before = snapshot(repo.root)[name];
  const [problem, ...others] = problems(sync(repo));
  expect([problem.file, problem.line, others]).toEqual([repo.at(name), line, []]);
  expect(problem.text).toMatch(message);
  expect(snapshot(repo.root)[name]).toBe(before);
  expect(fs.readdirSync(repo.home)).toEqual([]);
  expect(fs.existsSync(repo.at(".cerrojo/guard.sh"))).toBe(true);
});

test("the guard stays while a registration cannot be taken out", () => {
  const repo = scratch({ "cerrojo.toml": policyOf(RULES) });
  const before = snapshot(repo.root);
  sync(repo);
  const settings = repo.read(SETTINGS);
  repo.write({ [SETTINGS]: `${settings}}` });
  expect(problems(uninstall(repo))).toHaveLength(1);
  expect(fs.existsSync(repo.at(".cerrojo/guard.sh"))).toBe(true);
  repo.write({ [SETTINGS]: settings });
  uninstall(repo);
  expect(snapshot(repo.root)).toEqual(before);
});

test("a hooks folder that only this clone's setting names is kept in other clones", () => {
  const repo = scratch({ "cerrojo.toml": policyOf(RULES), "tools/hooks/pre-commit": { executable: "#!/bin/sh\n" } });
  repo.git("config", "core.hooksPath", "tools/hooks");
  sync(repo);
  expect(repo.read("tools/hooks/pre-push")).toContain("guard.sh");
  repo.git("config", "--unset", "core.hooksPath");
  expect(committedEdits(planned(repo))).toEqual([]);
});

test("a call that a person put in by hand is accepted, and a hook that is a link is left to them", () => {
  const byHand = "#!/usr/bin/env python3\nrun('sh .cerrojo/guard.sh pre-commit')\n";
  const hooks = { ".git/hooks/pre-commit": { executable: byHand }, ".git/hooks/pre-push": { link: "../../push.sh" } };
  const repo = scratch({ "cerrojo.toml": policyOf(RULES), "push.sh": { executable: "#!/bin/sh\n" }, ...hooks });
  const plan = sync(repo);
  expect([problems(plan), repo.read("push.sh")]).toEqual([[], "#!/bin/sh\n"]);
  expect(plan.notices.filter(({ text }) => text.includes("hooks/")).map(({ text }) => text)).toEqual([
    expect.stringContaining("pre-push run:"),
  ]);
});

test("a project's ignore patterns keep no part of the guard out of a commit, and an ignored lock is named", () => {
  const repo = scratch({ "cerrojo.toml": policyOf(RULES), ".gitignore": "*.cjs\n.claude/\n" });
  expect(sync(repo).notices.map(({ text }) => text)).toContainEqual(
    expect.stringContaining("ignores .claude/settings.json,"),
  );
  repo.commit();
  expect(repo.git("ls-files")).toContain(".cerrojo/guard.cjs");
});

test("a record cannot make uninstall touch git's folder or a file outside", () => {
  const files = { "../home/x": { kind: "file" }, ".cerrojo/../.git/HEAD": { kind: "file" }, "a.ts": { kind: "file" } };
  const repo = scratch({ ".cerrojo/installed.json": JSON.stringify({ version: 1, files }), "~/x": "x", "a.ts": "a" });
  expect(editsOf(uninstall(repo)).map(({ path }) => path)).toEqual([repo.at(".cerrojo/installed.json")]);
});

test("marked lines come out of any text without a trace", () => {
  const text = fc.array(fc.constantFrom("a", " ", "\n", "\r\n", "#!/bin/sh", "ñ")).map((parts) => parts.join(""));
  fc.assert(
    fc.property(text, fc.constantFrom("block", "script"), (before, kind) => {
      fc.pre(!/^#!\/bin\/sh[^\r\n]/.test(before));
      const added = settle("x", before, [{ kind, file: "x", text: "one\ntwo" }], undefined);
      expect(settle("x", added.text, [], added.record).text).toBe(before);
    }),
  );
});
