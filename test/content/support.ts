import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { ask } from "../support/guard.ts";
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
