// `check` has a build of its own, made of lazy units. The checks' own tests run the source.
import { expect, test } from "vitest";
import { checks } from "../../src/analysis/checks/all.ts";
import { openProject } from "../../src/analysis/checks/project.ts";
import { runChecks } from "../../src/analysis/checks/run.ts";
import { scratch } from "../support/scratch.ts";

test("the built command finds what the source does, in an example of each check", () => {
  const examples = checks.flatMap(({ machine, fires }) => (machine ? [] : Object.values(fires).slice(0, 1)));
  const repos = examples.map((example) => scratch(example));
  const { directories } = JSON.parse(repos[0].cerrojo(["check", "--json", ...repos.map(({ root }) => root)]).stdout);
  const brief = ({ findings, failures }) => [failures, findings.map(({ code, severity }) => `${severity} ${code}`)];
  expect(directories.map(brief)).toEqual(repos.map((repo) => brief(runChecks(openProject(repo.host(), repo.root)))));
}, 60_000);

test("it runs where Node forbids `eval`", () => {
  const repo = scratch({ "CLAUDE.md": "See @docs/gone.md\n" });
  const strict = repo.cerrojo(["check"], { env: { NODE_OPTIONS: "--disallow-code-generation-from-strings" } });
  expect([strict.stdout, strict.stderr]).toEqual([repo.cerrojo(["check"]).stdout, ""]);
  expect(strict.stdout).toContain("docs/gone.md");
});

test("it runs where the flags of V8 cannot be set, as in Bun", () => {
  const repo = scratch({
    "CLAUDE.md": "See @docs/gone.md\n",
    "no-flags.cjs": 'require("node:v8").setFlagsFromString = () => { throw new Error("Not implemented"); };',
  });
  const { stdout, stderr } = repo.cerrojo(["check"], { env: { NODE_OPTIONS: "--require ./no-flags.cjs" } });
  expect([stdout, stderr]).toEqual([expect.stringContaining("docs/gone.md"), ""]);
});
