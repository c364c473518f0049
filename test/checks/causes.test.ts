import { expect, test } from "vitest";
import { withHook } from "../../src/analysis/checks/examples.ts";
import { openProject } from "../../src/analysis/checks/project.ts";
import { runChecks } from "../../src/analysis/checks/run.ts";
import { hookVariableUnset } from "../../src/knowledge/agents/claude/checks/hooks/hook-variable-unset.ts";
import { scratch } from "../support/scratch.ts";

function findings(files, check) {
  const repo = scratch(files);
  return runChecks(openProject(repo.host(), repo.root), [check]).findings;
}

test("a link to a missing page and a mention of it are one group", () => {
  const repo = scratch({
    ".claude/rules/a.md": "See `docs/testing.md`.\n\n[Tests](../../docs/testing.md)",
    "docs/a.md": "",
  });
  const found = runChecks(openProject(repo.host(), repo.root)).findings;
  expect(found.map(({ code }) => code)).toEqual(["stale-path", "broken-link"]);
  expect(found[0].group).toBe(found[1].group);
});

test("claims of one cause are folded only when they take one fix", () => {
  const fixes = [{ fix: "a" }, { fix: "a" }, { fix: "b" }, { fix: "c", change: "x" }, { fix: "d", change: "x" }];
  const find = ({ root }) =>
    fixes.map((fix, line) => ({ at: { file: `${root}/a.md`, line: line + 1 }, message: "m", cause: "one", ...fix }));
  const groups = findings({ "a.md": "" }, { code: "example", severity: "error", find }).map(({ group }) => group);
  expect(groups).toEqual([1, 1, 2, 3, 3]);
});

test("claims are one finding where a chain of shared causes, or a line, links them", () => {
  const claims = [
    [1, ["a"]],
    [2, ["b"]],
    [3, ["c"]],
    [4, ["b", "a"]],
    [3, ["d"]],
    [5, ["e"]],
  ];
  const find = ({ root }) =>
    claims.map(([line, cause]) => ({
      at: { file: `${root}/a.md`, line },
      message: `${cause}`,
      fix: "f",
      change: "x",
      cause,
    }));
  const found = findings({ "a.md": "" }, { code: "example", severity: "error", find });
  expect(Object.fromEntries(found.map(({ message, group }) => [message, group]))).toEqual({
    a: 1,
    b: 1,
    "b,a": 1,
    c: 2,
    d: 2,
    e: 3,
  });
});

test.each([
  ["Notification", "CLAUDE_NOTIFICATION", /^take .* \.message`/],
  ["PreToolUse", "CLAUDE_BASH_COMMAND", /^take .* \.tool_input\.command`/],
  ["PostToolUse", "CLAUDE_TOOL_OUTPUT", /^take .* \.tool_response`/],
  ["PostToolUse", "CLAUDE_FILE_PATH", /^take .* \.tool_input\.file_path`/],
  ["Stop", "CLAUDE_HOOK_EVENT_NAME", /^take .* \.hook_event_name`/],
  ["Stop", "CLAUDE_FILE_PATHS", /^move the hook to PostToolUse/],
])("a %s hook that reads %s is sent to the field that holds it", (event, name, fix) => {
  expect(findings(withHook(`echo "$${name}"`, { event }), hookVariableUnset)[0].fix).toMatch(fix);
});

test("a hook that is there to block says so", () => {
  const [guard] = findings(withHook('echo "$TOOL_INPUT" | grep -q drop && exit 2'), hookVariableUnset);
  expect(guard.message).toContain("that it should block");
});

test("an import of a misnamed file is left to the finding that renames the file", () => {
  const repo = scratch({ "CLAUDE.md": "@AGENTS.md\n", "agents.md": "Use pnpm.\n" });
  const found = runChecks(openProject(repo.host(), repo.root)).findings;
  expect(found.map(({ code }) => code)).toEqual(["instructions-misnamed"]);
});

test("frontmatter that every agent misses is one group", () => {
  const skill = "\n---\nname: tidy\ndescription: Tidies.\n---\nTidy.\n";
  const repo = scratch({
    ".claude/skills/tidy/SKILL.md": skill,
    ".agents/skills/tidy/SKILL.md": skill,
    ".codex/config.toml": "",
  });
  const found = runChecks(openProject(repo.host(), repo.root)).findings.filter(({ severity }) => severity !== "info");
  expect(new Set(found.map(({ code }) => code))).toEqual(new Set(["agent-file-ignored", "skill-frontmatter-ignored"]));
  expect(new Set(found.map(({ group }) => group)).size).toBe(1);
});

const SKILL = "---\nname: tidy\ndescription: Tidies.\n---\nTidy.\n";
const settings = (value) => ({ ".claude/settings.json": JSON.stringify(value, null, 2) });
const hook = (command) => [{ hooks: [{ type: "command", command }] }];

test.each([
  [
    "a misnamed skill that is copied for two agents",
    { ".claude/skills/tidy/SKILL.MD": SKILL, ".agents/skills/tidy/SKILL.MD": SKILL },
  ],
  [
    "a skill with no frontmatter in two folders",
    { ".claude/skills/tidy/SKILL.md": "# Tidy\n", ".codex/skills/tidy/SKILL.md": "# Tidy\n" },
  ],
  [
    "one dead pattern for two agents",
    { ".claude/rules/a.md": "---\npaths: server/**\n---\nA", ".cursor/rules/a.mdc": "---\nglobs: server/**\n---\nA" },
  ],
  [
    "a rule's pattern and a mention of the folder that one commit deleted",
    [
      {
        ".claude/rules/a.md": "---\npaths: src/jobs/**\n---\nSee `src/jobs/run.ts`.",
        "src/jobs/run.ts": "a",
        "src/a.ts": "b",
      },
      { "src/jobs/run.ts": null },
    ],
  ],
  [
    "one commit's move, which --fix can mend in the text and not in a diagram",
    [
      {
        "CLAUDE.md": "See `lib/db.ts`.\n\n# Map\n\n```\nlib/\n├── a.ts\n└── db.ts\n```",
        "lib/db.ts": "db",
        "lib/a.ts": "",
      },
      { "lib/db.ts": null, "store/db.ts": "db" },
    ],
  ],
  [
    "a deleted folder, and a file in it that never was",
    [
      {
        "CLAUDE.md": "Jobs are in `src/jobs/`.\n\n# Mail\n\n[It](src/jobs/mail.ts)",
        "src/jobs/run.ts": "a",
        "src/a.ts": "",
      },
      { "src/jobs/run.ts": null },
    ],
  ],
  ["made-up settings", settings({ permissions: { bash: "allow" }, conventions: ["a"], deny_paths: ["b"] })],
  [
    "a script that two agents cannot start",
    {
      ...settings({ hooks: { SessionStart: hook("./start.sh") } }),
      ".gemini/settings.json": JSON.stringify({ hooks: { SessionStart: hook("./start.sh") } }),
      "start.sh": "#!/bin/sh\n",
    },
  ],
  [
    "the mode that a project cannot choose",
    {
      ...settings({ permissions: { defaultMode: "bypassPermissions" } }),
      ".claude/agents/a.md": "---\nname: a\ndescription: A.\npermissionMode: bypassPermissions\n---\nA",
    },
  ],
])("%s is one group", (_, files) => {
  const repo = scratch(files);
  const found = runChecks(openProject(repo.host(), repo.root)).findings.filter(({ severity }) => severity !== "info");
  expect(found.length).toBeGreaterThan(1);
  expect(new Set(found.map(({ group }) => group)).size).toBe(1);
});
