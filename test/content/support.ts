import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { lazy } from "../../src/host/lazy.ts";
import { ask, policyWith } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";

/** A repository whose files are committed on `main`, on a branch where `setup` has run. */
export function workingRepo(files, setup = "") {
  const repo = scratch(files, { git: false });
  const start = "git init -qb main --template=; git add -A; git commit -qm start; git switch -qc work";
  execFileSync("bash", ["-ec", `${start}\n${setup}`], { cwd: repo.root, env: repo.env, stdio: "pipe" });
  return repo;
}

/** What the guard says of a call or, without one, what the gate in CI says of the branch. */
export function verdictOn(repo, call, options) {
  if (call) {
    const { answer, reason } = ask(repo, call, options);
    expect(reason ?? "").not.toMatch(/the guard failed|does not load|is broken/);
    return { got: answer === "pass" ? "pass" : "stop", reason };
  }
  const { status, stdout, stderr } = repo.cerrojo(["guard", "ci", "--base", "main"]);
  return { got: ["pass", "stop"][status], reason: stdout + stderr };
}

export const edit = (file_path, old_string, new_string, more) => [
  "Edit",
  { file_path, old_string, new_string, ...more },
];
export const write = (file_path, content) => ["Write", { file_path, content }];
export const append = (file, text) => `cat >> ${file} <<'END'\n${text}\nEND`;

/** One repository under one rule, with the calls that it must stop and those that it must pass, each by name. */
export function cases(title, rule, files, { setup, stop = {}, pass = {} }) {
  const repo = lazy(() => workingRepo({ "cerrojo.toml": policyWith({ rule }), ...files }, setup));
  describe(title, () => {
    for (const [want, calls] of Object.entries({ stop, pass })) {
      test.each(Object.entries(calls))(`${want}: %s`, (_, call) => {
        const { got, reason } = verdictOn(repo(), call);
        expect(got, reason).toBe(want);
      });
    }
  });
}
