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
const MISSED = [
  "link-html",
  "path-gemini-command",
  "tree-nested-list",
  "path-import-in-sample",
  "path-alias",
  "path-with-space",
  "name-test-filter-prefix",
  "name-left-in-test-title",
  "name-short-lowercase-call",
  "name-gradle-module",
  "name-cmake-option",
  "command-pnpm-filter",
  "command-cargo-bin",
];

test.each(cases)("$id", ({ id, commits, file, subject, want }) => {
  const repo = scratch(commits);
  const { findings, failures } = runChecks(openProject(repo.host(), repo.root));
  const isReported = findings.some(
    ({ severity, at, message }) => severity !== "info" && at.file === repo.at(file) && message.includes(subject),
  );
  expect(failures).toEqual([]);
  expect(isReported === (want === "finding")).toBe(!MISSED.includes(id));
});
