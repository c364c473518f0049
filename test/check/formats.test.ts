import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { denying } from "../../src/analysis/checks/examples.ts";
import { scratch } from "../support/scratch.ts";

const CHECKOUT = path.resolve(import.meta.dirname, "../..");
const TOKEN = `ghp_${"a1B2c3D4e5".repeat(3)}f6G7h8`;
const HOSTILE = "Write(a\n::error::x ##[error]\u001b[2J\u202e [link](1) 100%)";
const repo = scratch(denying(HOSTILE, `bash(curl -H ${TOKEN} *)`), { name: "my shop, #1" });
const printed = (format) =>
  repo.cerrojo(["check", "my shop, #1", "--all", "--format", format], { cwd: repo.top }).stdout;

test.each(["text", "json", "sarif", "github", "gitlab"])(
  "%s holds no secret, control character or forged command",
  (format) => {
    const output = printed(format);
    expect(output).toContain("permission-never-matches");
    expect(output).not.toContain(TOKEN.slice(4));
    expect(output).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]|^\s*::error::x|##\[/mu);
  },
);

test("SARIF is valid, and names the file from the current folder", () => {
  const schema = path.join(CHECKOUT, "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const validate = addFormats(new Ajv({ unicodeRegExp: false, strict: false })).compile(
    JSON.parse(fs.readFileSync(schema, "utf8")),
  );
  const log = JSON.parse(printed("sarif"));
  expect(validate(log) || validate.errors).toBe(true);
  const [{ locations, ruleId, message }] = log.runs[0].results;
  expect(locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: "my%20shop%2C%20%231/.claude/settings.json" },
    region: { startLine: 4 },
  });
  expect(log.runs[0].tool.driver.rules.map(({ id }) => id)).toContain(ruleId);
  expect(message.text).toContain("\\[link\\](1)");
  // GitHub reads only this fingerprint. It is the one that a baseline stores.
  expect(log.runs[0].results.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash)).toEqual(
    JSON.parse(printed("gitlab")).map(({ fingerprint }) => fingerprint),
  );
});

test("GitHub gets one line for each finding, and GitLab one fingerprint", () => {
  const lines = printed("github").trimEnd().split("\n");
  expect(lines[0]).toMatch(
    /^::error file=my shop%2C #1\/\.claude\/settings\.json,line=4,title=write-rule-ignored::Write\(a%0A.*100%25/,
  );
  const issues = JSON.parse(printed("gitlab"));
  expect(new Set(issues.map(({ fingerprint }) => fingerprint)).size).toBe(lines.length);
  expect(issues[0]).toMatchObject({
    severity: "major",
    location: { path: "my shop, #1/.claude/settings.json", lines: { begin: 4 } },
  });
});

test("the action annotates, writes the summary as code, and fails the job", () => {
  const { inputs, runs } = load(fs.readFileSync(path.join(CHECKOUT, "action.yml"), "utf8"));
  const given = { directory: "my shop, #1", commands: "check", base: "" };
  const { env, run } = runs.steps.at(-1);
  const filled = Object.entries(env).map(([name, value]) => {
    const input = /inputs\.([\w-]+)/.exec(value)[1];
    return [name, given[input] ?? inputs[input].default];
  });
  const summary = path.join(repo.top, "summary.md");
  const { stdout, status } = spawnSync("bash", ["-c", run], {
    cwd: repo.top,
    env: { ...repo.env, ...Object.fromEntries(filled), GITHUB_ACTION_PATH: CHECKOUT, GITHUB_STEP_SUMMARY: summary },
    encoding: "utf8",
  });
  expect([status, stdout.split(" ")[0]]).toEqual([1, "::error"]);
  const written = fs.readFileSync(summary, "utf8");
  expect(written).toContain("write-rule-ignored");
  expect(written.split("\n").filter((line) => /^ {0,3}\S/.test(line))).toEqual(["## cerrojo check"]);
});
