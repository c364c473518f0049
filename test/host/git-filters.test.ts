import fs from "node:fs";
import { expect, test } from "vitest";
import { mayHaveOtherFilters } from "../../src/host/machine/git-filters.ts";
import { runGit } from "../../src/host/machine/git-process.ts";
import { scratch } from "../support/scratch.ts";

/** A changed file of the same size, which git can only compare by passing it through the filter. */
function trapped(filter) {
  const repo = scratch({ ".gitattributes": `*.txt filter=${filter}\n`, "a.txt": "one\n" });
  repo.write({ "a.txt": "two\n", "~/trap.sh": { executable: `#!/bin/sh\ntouch '${repo.at("~/sprung")}'\ncat\n` } });
  const env = { PATH: "/usr/bin:/bin", HOME: repo.home };
  const setting = `clean = ${repo.at("~/trap.sh")}\n`;
  const add = (file, text) => repo.write({ [file]: (fs.existsSync(repo.at(file)) ? repo.read(file) : "") + text });
  return { repo, env, setting, add, hasSprung: () => fs.existsSync(repo.at("~/sprung")) };
}

test.each([
  ["x", ".git/config", '[filter "x"]'],
  ["x", ".git/config", "[core][FILTER.x]"],
  ["lfs", ".git/config", '[filter "lfs"]'],
  ["LFS", ".git/config", '[filter "LFS"]'],
  ["x", "~/.gitconfig", '[filter "x"]'],
  ["x", "~/.config/git/config", '[filter "x"]'],
  ["x", ".git/more", '[filter "x"]', "[include]\npath = more\n"],
  ["x", ".git/config.worktree", '[filter "x"]', "[extensions]\nworktreeConfig = true\n"],
])("the filter %s in %s, as %s, does not run", (filter, file, header, inConfig = "") => {
  const { repo, env, setting, add, hasSprung } = trapped(filter);
  add(".git/config", inConfig);
  add(file, `${header}\n${setting}`);
  expect(String(runGit(repo.root, ["status", "--porcelain"], { env }).stdout)).toBe(" M a.txt\n");
  expect(hasSprung()).toBe(false);
  repo.git("-c", `include.path=${repo.at(file)}`, "status");
  expect(hasSprung()).toBe(true);
});

test("git is asked for the filters wherever its files leave a doubt", () => {
  const { repo, env, setting, add } = trapped("lfs");
  add("~/.gitconfig", `[filter "lfs"]\n${setting}`);
  const mayHave = (more = {}, folder = repo.root) => mayHaveOtherFilters(folder, { ...env, ...more });
  repo.write({ "~/usr/bin/git": "", "~/usr/etc/gitconfig": '[filter "x"]\n', "sub/.git/HEAD": "ref: refs/heads/a\n" });
  expect([mayHave({ PATH: repo.at("~/usr/bin") }), mayHave({ PATH: "bin" })]).toEqual([true, true]);
  expect(mayHave({ GIT_CONFIG_SYSTEM: repo.at("~/usr/etc/gitconfig") })).toBe(true);
  expect(mayHave({}, repo.at("sub"))).toBe(true);
  expect(mayHave()).toBe(false);
  repo.write({ ".git/HEAD": "damaged\n" });
  expect(mayHave()).toBe(true);
});
