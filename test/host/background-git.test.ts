import { expect, test } from "vitest";
import { removalsOf } from "../../src/host/history.ts";
import { backgroundGit } from "../../src/host/machine/background-git.ts";
import { searchWords } from "../../src/host/search.ts";
import { scratch } from "../support/scratch.ts";

const commits = [
  { "a.ts": "one\n", "gone.txt": "two\n" },
  { "a.ts": null, "b.ts": "one\n", "gone.txt": null },
];

async function opened() {
  const { root } = scratch(commits);
  const { host, whileListing, runAll } = backgroundGit(root);
  await whileListing([]);
  return { repository: host.repository(root), runAll };
}

test("other tasks run while one waits for git, and it then gets its answer", async () => {
  const { repository, runAll } = await opened();
  const finished = [];
  await runAll([
    () => finished.push(removalsOf(repository, ["a.ts"]).get("a.ts").movedTo),
    () => finished.push("needs no git"),
  ]);
  expect(finished).toEqual(["needs no git", "b.ts"]);
});

test("a search that finds nothing, a failure of git and a task that fails all end as they would without it", async () => {
  const { repository, runAll } = await opened();
  const answers = new Map();
  await runAll([
    () => answers.set("nothing", searchWords(repository, ["absent"], { pathspecs: ["."] }, "word")),
    () => answers.set("refused", repository.git(["log", "no-such-commit"], "", "slow")),
    () => answers.set("too long to start", repository.git(["log", "x".repeat(3_000_000)], "", "slow")),
    () => JSON.parse("{"),
    () => {},
  ]);
  expect(Object.fromEntries(answers)).toStrictEqual({
    nothing: [],
    refused: undefined,
    "too long to start": undefined,
  });
  expect(removalsOf(repository, ["gone.txt"]).has("gone.txt")).toBe(true);
});
