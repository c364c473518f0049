import fs from "node:fs";
import { describe, expect, test } from "vitest";
import * as lockChecks from "../../src/analysis/checks/enforcement/index.ts";
import { withSettings } from "../../src/analysis/checks/examples.ts";
import { policyNotSynced } from "../../src/analysis/checks/policy/policy-not-synced.ts";
import { openProject } from "../../src/analysis/checks/project.ts";
import { runChecks } from "../../src/analysis/checks/run.ts";
import { byCause, reportOf } from "../../src/apps/report/findings/report.ts";
import { reportText } from "../../src/apps/report/findings/text.ts";
import * as claudeChecks from "../../src/knowledge/agents/claude/checks/enforcement/index.ts";
import { recordings } from "../support/recordings.ts";
import { scratch } from "../support/scratch.ts";

const enforcementChecks = [...Object.values(claudeChecks), ...Object.values(lockChecks)];

function reportOn(repo) {
  const project = openProject(repo.host(), repo.root);
  const run = runChecks(project, [...enforcementChecks, policyNotSynced]);
  expect(run.failures).toEqual([]);
  return reportOf(".", project, run);
}
const warnings = (files) => reportOn(scratch(files)).findings.filter(({ severity }) => severity !== "info");
const rules = (permissions, files) => withSettings({ permissions }, files);
const FORCE = ["Bash(git push --force *)"];

test.each(recordings("claude-witness-decisions.jsonl"))(
  "$id: is reported when the real client ran the call unasked",
  ({ files, finding, expect: { decision } }) => {
    const own = Object.fromEntries(Object.entries(files).map(([path, text]) => [path.replace("repo/", ""), text]));
    // After a fix, a suggestion about `git -C` may be left.
    const found = decision === "allow" ? reportOn(scratch(own)).findings : warnings(own);
    expect(found.some(({ code }) => code === finding)).toBe(decision === "allow");
  },
);

test("a gap is shown with the rule's own words, and one rule closes it", () => {
  expect(warnings(rules({ deny: FORCE, allow: ["Bash(git *)"] }))).toMatchObject([
    {
      message:
        "Bash(git push --force *) does not stop `git push origin main --force`, and Bash(git *) lets it run without asking.",
      fix: "add `Bash(git push *)` to `ask`. Or run `cerrojo init`, whose guard stops it however the command is written.",
    },
  ]);
});

test("allowing all of Bash is one finding, however many deny rules it undoes", () => {
  const found = warnings(rules({ allow: ["Bash"], deny: [...FORCE, "Bash(rm -rf *)", "Bash(git rebase *)"] }));
  expect(byCause(found).map(([first]) => first.code)).toEqual(["allow-undoes-deny"]);
});

test.each([
  ["a convention", rules({ allow: ["Bash"] }, { "CLAUDE.md": "Never use `yarn`." })],
  ["a command that nobody expects", rules({ allow: ["Bash(node *)"], deny: ["Bash(mkfs *)"] })],
  ["a file that the project has no sign of", rules({ deny: ["Read(.env)"] })],
  [
    "a sandbox that each person turns on",
    withSettings({ permissions: { deny: ["Read(.env)"] }, sandbox: { network: {} } }, { ".gitignore": ".env\n" }),
  ],
  [
    "a branch that the forge protects",
    rules({ allow: ["Bash(git *)"] }, { "CLAUDE.md": "Never push to main. It has branch protection." }),
  ],
  ["a command that fails in Codex's sandbox", rules({ deny: ["Bash(sudo *)"] }, { ".codex/config.toml": "" })],
])("%s is only a suggestion", (_name, files) => {
  expect(reportOn(scratch(files)).findings.map(({ severity }) => severity)).toEqual(["info"]);
});

describe("what backs each prohibition", () => {
  const hooks = { PreToolUse: [{ matcher: "Edit|Write", hooks: [{ type: "command", command: "own-guard" }] }] };
  const files = withSettings(
    { permissions: { deny: [...FORCE, "Bash(npm publish *)"] }, hooks },
    {
      "CLAUDE.md": [
        "Never run `npm publish`.",
        "Nunca hagas force push.",
        "Never use `--no-verify`.",
        "No edites `gen/`.",
        "Never commit `.env`.",
      ].join("\n\n"),
      "gen/api.ts": "",
      ".gitignore": ".env\n",
    },
  );

  test("is in the report, and shown with --all", () => {
    const report = reportOn(scratch(files));
    expect(report.prohibitions.map(({ line, backed, by }) => [line, backed, ...by])).toEqual([
      [1, "yes", "permission"],
      [3, "partly", "permission"],
      [5, "no"],
      [7, "unknown"],
      [9, "yes", "gitignore"],
    ]);
    expect(reportText(report, true)).toContain("Nunca hagas force push.\n    Claude Code: in part: permission.");
    expect(reportText(report, false)).not.toContain("Claude Code: in part");
  });

  test("is only in part where the policy covers a part of the sentence", () => {
    const sentences = [
      "Never force-push or delete branches.",
      "Never commit secrets or customer data.",
      "Never push to main or develop.",
      "Never read `.env` or `nowhere/keys.json`.",
      "Never read `.env` or `config/prod.json`.",
      "Never push to main.",
      "Never commit to main.",
    ];
    const repo = scratch({ "CLAUDE.md": sentences.join("\n\n"), "config/prod.json": "{}" });
    expect(repo.cerrojo(["init", "--yes"]).status).toBe(0);
    const own = reportOn(repo).prohibitions.filter(({ file }) => file === "CLAUDE.md");
    expect(own.map(({ backed }) => backed)).toEqual(["partly", "partly", "partly", "partly", "partly", "yes", "no"]);
  });

  test("is the guard after `init`, until the locks drift from the policy", { timeout: 60_000 }, () => {
    const repo = scratch(rules({ deny: FORCE, allow: ["Bash(git *)"] }, { "CLAUDE.md": "Never force-push.\n" }));
    expect(repo.cerrojo(["init", "--yes"]).status).toBe(0);
    const { findings, prohibitions } = reportOn(repo);
    expect(findings).toEqual([]);
    expect(prohibitions[0]).toMatchObject({ backed: "yes", by: expect.arrayContaining(["guard"]) });

    const file = repo.at(".claude/settings.json");
    fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, "utf8")), hooks: undefined }));
    const codes = reportOn(repo).findings.map(({ code }) => code);
    expect(codes).toContain("policy-not-synced");
    expect(codes).not.toContain("prohibition-not-enforced");
  });
});
