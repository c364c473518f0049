import path from "node:path";
import { expect, test } from "vitest";
import { removalsOf } from "../../src/host/history.ts";
import { scratch } from "../support/scratch.ts";

const commits = [
  { "lib/a.ts": "one\n", "lib/b.ts": "two\n", "año [x].md": "three\n", "gone.txt": "four\n" },
  { "lib/a.ts": null, "lib/b.ts": null, "src/a.ts": "one\n", "src/b.ts": "two\n" },
  { "año [x].md": null, "docs/año.md": "three\n", "gone.txt": null },
  { "later.txt": "five\n" },
];

test("tells moves from deletions, for files and folders", () => {
  const repo = scratch(commits);
  const host = repo.host();
  const asked = ["lib", "lib/a.ts", "año [x].md", "gone.txt", "never.txt", "*.txt"];
  const removals = removalsOf(host.repository(repo.root), asked);
  expect(Object.fromEntries([...removals].map(([name, { movedTo }]) => [name, movedTo]))).toStrictEqual({
    lib: "src",
    "lib/a.ts": "src/a.ts",
    "año [x].md": "docs/año.md",
    "gone.txt": undefined,
  });
  expect(repo.git("rev-parse", "HEAD~2")).toContain(removals.get("lib").commit);
});

test("starts git twice for any number of paths, and never for none", () => {
  const repo = scratch(commits);
  const host = repo.host();
  const real = host.repository(repo.root);
  const started = [];
  const counted = { ...real, git: (args, input) => started.push(args[0]) && real.git(args, input) };
  removalsOf(counted, []);
  expect(started).toEqual([]);
  removalsOf(counted, ["lib", "gone.txt", ...Array.from({ length: 500 }, (_, i) => `missing/${i}.ts`)]);
  expect(started).toEqual(["log", "diff-tree"]);
});

test("a shallow clone gives no removal from before its start", () => {
  const repo = scratch(commits);
  const clone = path.join(repo.top, "clone");
  repo.git("clone", "-q", "--depth=1", `file://${repo.root}`, clone);
  const host = repo.host();
  expect(removalsOf(host.repository(clone), ["lib"])).toEqual(new Map());
});

test("a folder that was emptied bit by bit, or of placeholders, has not moved whole", () => {
  const repo = scratch([
    { "ui/a.ts": "one\n", "ui/b.ts": "two\n", "keep/.gitkeep": "", "lib/c.ts": "three\n" },
    { "ui/a.ts": null, "shared/a.ts": "one\n" },
    { "ui/b.ts": null, "admin/b.ts": "two\n", "keep/.gitkeep": null, "other/.gitkeep": "" },
    { "lib/c.ts": null, "src/c.ts": "three\n" },
  ]);
  const removals = removalsOf(repo.host().repository(repo.root), ["ui", "keep", "lib"]);
  expect(Object.fromEntries(removals)).toMatchObject({
    ui: { movedTo: "admin", movedWhole: false },
    keep: { movedTo: undefined, movedWhole: false },
    lib: { movedTo: "src", movedWhole: true },
  });
  expect(removals.get("ui").wasRepeated()).toBe(true);
});

test("the walk stops at the last removal of a few paths, and goes on only for what needs older ones", () => {
  const repo = scratch([
    { "old.ts": "one\n", "twice.ts": "two\n" },
    { "old.ts": null },
    { "twice.ts": null },
    { "twice.ts": "two\n" },
    { "twice.ts": null },
  ]);
  const real = repo.host().repository(repo.root);
  const walks = [];
  function git(args, input) {
    if (args[0] === "log") walks.push(args.find((arg) => /^-\d/.test(arg)) ?? "whole");
    return real.git(args, input);
  }
  const twice = removalsOf({ ...real, git }, ["twice.ts"]).get("twice.ts");
  expect(walks).toEqual(["-1"]);
  expect(twice.wasRepeated()).toBe(true);
  expect(walks).toEqual(["-1", "whole"]);
  expect(removalsOf(real, ["twice.ts", "old.ts"]).get("old.ts").wasRepeated()).toBe(false);
});

test("a large repository is asked by pathspec, also for a name that looks like a pattern", () => {
  const repo = scratch([{ "app/[id]/page.ts": "one\n", "app/kept.ts": "" }, { "app/[id]/page.ts": null }]);
  const large = { ...repo.host().repository(repo.root), files: () => Array(20_000).fill("x") };
  const asked = ["app/[id]/page.ts", ...Array.from({ length: 500 }, (_, i) => `missing/${i}.ts`)];
  expect([...removalsOf(large, asked).keys()]).toEqual(["app/[id]/page.ts"]);
});
