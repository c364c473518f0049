import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { parseYaml } from "../../src/syntax/formats/yaml.ts";
import { hasProgram } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";
import { policyOf, RULES, sync } from "./support.ts";

const CHECKED = '[[rule]]\nid = "tests"\nsay = "Keep the tests green."\ncheck = "npm test"\nwhen = ["ci"]\n';
const FILES = ["cerrojo", "cerrojo-checks", "action"].map((name) => `.github/workflows/${name}.yml`);

/** The two workflows that `sync` writes, and the manual's example for the action. */
function withWorkflows() {
  const example = /```yaml\n([^`]+)```/.exec(fs.readFileSync("docs/integrations.md", "utf8"))[1];
  const repo = scratch({
    "cerrojo.toml": policyOf(RULES + CHECKED),
    "package.json": "{}",
    "package-lock.json": "{}",
    "action.yml": fs.readFileSync("action.yml", "utf8"),
    [FILES[2]]: example.replace("OWNER/cerrojo@REF", "./"),
  });
  sync(repo);
  return repo;
}

test("the workflows run for pull requests and in a merge queue, and on nothing that GitHub blocks", () => {
  const repo = withWorkflows();
  for (const file of FILES) {
    const { on } = parseYaml(repo.read(file)).value;
    expect(Array.isArray(on) ? on : Object.keys(on)).toEqual(["pull_request", "merge_group"]);
  }
});

test.skipIf(!hasProgram("actionlint"))("actionlint finds nothing in them", () => {
  const { status, stdout, stderr } = spawnSync("actionlint", FILES, { cwd: withWorkflows().root, encoding: "utf8" });
  expect([status, stdout + stderr]).toEqual([0, ""]);
});
