import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import * as effects from "../../src/knowledge/policy/effects/all.ts";
import { answerIn, payloadOf, policyWith } from "../support/guard.ts";
import { CLI, scratch } from "../support/scratch.ts";

const built = (name) => fs.readFileSync(path.join(path.dirname(CLI), name), "utf8");

test.each(Object.entries(effects))("the guard holds nothing of the manual of %s", (_, { manual }) => {
  const guard = built("guard-hook.cjs") + built("guard-shell.cjs") + built("guard-gates.cjs");
  for (const text of [`summary:${JSON.stringify(manual.summary)}`, ...(manual.notes ?? []), "import os; os.system("])
    expect(guard.includes(text), text).toBe(false);
});

test("a lazy module is outside the guard's main file, and works when a call needs it", () => {
  expect((built("guard-hook.cjs") + built("guard-shell.cjs")).includes("parent_directory")).toBe(false);
  expect(built("guard-lazy.cjs").includes("parent_directory")).toBe(true);
  const repo = scratch({
    "cerrojo.toml": policyWith({ "keep-notes": 'deny = [{ effect = "delete", paths = ["notes/**"] }]' }),
    justfile: "tidy:\n  rm -r notes\n",
    "notes/a.md": "a",
  });
  const options = { cwd: repo.root, env: repo.env, encoding: "utf8", input: payloadOf("just tidy", repo.root) };
  expect(answerIn(spawnSync(process.execPath, [CLI, "guard"], options)).reason).toContain("justfile:2 → rm -r notes");
});

test("a call on one file loads neither the shell nor Node's large modules", () => {
  const repo = scratch({ "cerrojo.toml": 'version = 1\nuse = ["secrets", "git", "machine"]\n', "a.js": "a" });
  repo.write({ "~/list.cjs": 'process.on("exit", () => require("fs").writeSync(2, `${process.moduleLoadList}`));' });
  const run = (call) => {
    const options = { cwd: repo.root, env: repo.env, encoding: "utf8", input: payloadOf(call, repo.root) };
    return spawnSync(process.execPath, ["-r", repo.at("~/list.cjs"), CLI, "guard"], options);
  };
  const edit = ["Edit", { file_path: repo.at("a.js"), old_string: "a", new_string: "b" }];
  const cached = () => fs.readdirSync(repo.at("~/.cerrojo/cache")).filter((name) => name.startsWith("guard-"));
  // The first call parses the policy.
  run(edit);
  for (const name of cached()) fs.rmSync(repo.at(`~/.cerrojo/cache/${name}`));
  run(edit);
  expect(cached()).toEqual([expect.stringMatching(/-hook$/)]);
  expect(built("guard-hook.cjs").length).toBeLessThan(256 * 1024);
  const { stderr } = run(edit);
  expect(stderr).toContain("NativeModule fs,");
  expect(stderr).not.toMatch(/NativeModule (crypto|child_process),/);
});

test("no code is in two bundles", () => {
  const names = fs.readdirSync(path.dirname(CLI)).filter((name) => /^guard-\w+\.cjs$/.test(name));
  // Minifying renames all but the strings, so long sentences stand for the code around them.
  const sentences = names.flatMap((name) => [...new Set(built(name).match(/"[A-Z][a-z]+( [a-z,]+){8}/g))]);
  expect(sentences.length).toBeGreaterThan(20);
  expect(sentences.filter((sentence, index) => sentences.indexOf(sentence) !== index)).toEqual([]);
});
