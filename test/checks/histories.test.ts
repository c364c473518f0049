import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openProject } from "../../src/analysis/checks/project.ts";
import { runChecks } from "../../src/analysis/checks/run.ts";
import { scratch } from "../support/scratch.ts";

const cases = fs
  .readFileSync(path.join(import.meta.dirname, "../recordings/repos/histories.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** Cases that `check` still gets wrong. Take one off the list when it starts to pass. */
const MISSED = ["name-test-filter-prefix"];

test.each(cases)("$id", ({ id, commits, file, subject, want }) => {
  const repo = scratch(commits);
  const { findings, failures } = runChecks(openProject(repo.host(), repo.root));
  const isReported = findings.some(
    ({ severity, at, message }) => severity !== "info" && at.file === repo.at(file) && message.includes(subject),
  );
  expect(failures).toEqual([]);
  expect(isReported === (want === "finding")).toBe(!MISSED.includes(id));
});

test("on Windows, a name is found among more earlier files than one command line can list", () => {
  const modules = (text) =>
    Object.fromEntries(Array.from({ length: 900 }, (_, n) => [`src/m${n}.ts`, `export const v${n} = ${text};\n`]));
  const repo = scratch([
    { ...modules(1), "AGENTS.md": "Call `priceOfFare`.\n", "src/z.ts": "export function priceOfFare() {}\n" },
    { ...modules(2), "src/z.ts": "export const z = 1;\n" },
  ]);
  const real = repo.host();
  const repository = real.repository(repo.root);
  const limited = {
    ...repository,
    git: (args, ...rest) => (args.join(" ").length > 32_767 ? undefined : repository.git(args, ...rest)),
  };
  const host = { ...real, system: "windows", repository: () => limited };
  const { findings } = runChecks(openProject(host, repo.root));
  expect(findings.filter(({ code }) => code === "stale-name")).toMatchObject([{ severity: "warning" }]);
});
