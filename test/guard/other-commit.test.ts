import { expect, test } from "vitest";
import { policyOf, RULES, shell } from "../install/support.ts";
import { ask } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";

test("taking the guard or the policy from another commit needs a person, and leaving a conflict does not", () => {
  const files = (mark) => ({
    "cerrojo.toml": `${policyOf(RULES)}# ${mark}\n`,
    ".cerrojo/guard.sh": mark,
    "a.txt": mark,
  });
  const repo = scratch({ "a.txt": "old" });
  repo.git("branch", "old");
  const commitOn = (branch, ...from) => {
    repo.git("switch", "-q", ...from);
    repo.write(files(branch));
    repo.commit();
  };
  commitOn("other", "-c", "other");
  commitOn("main", "main");
  const expectAll = (answer, ...commands) => {
    for (const command of commands) expect(ask(repo, command).answer, command).toBe(answer);
  };
  expectAll("deny", "git checkout other -- .cerrojo");
  expectAll(
    "ask",
    "git checkout other -- cerrojo.toml",
    "git checkout other -- .",
    "git restore -s other '*.toml'",
    "git restore -s old .",
    "git checkout $B -- .cerrojo",
    "git checkout - -- cerrojo.toml",
    "git fetch && git checkout origin/new -- cerrojo.toml",
  );
  expectAll(
    "pass",
    "git checkout other -- a.txt",
    "git checkout old -- .",
    "git checkout $B -- a.txt",
    "git checkout main -- .",
  );
  shell(repo, "git merge other");
  expectAll("ask", "git checkout --theirs cerrojo.toml", "git checkout --theirs .cerrojo", "git restore --theirs .");
  expectAll(
    "pass",
    "git checkout --theirs a.txt",
    "git checkout --ours .cerrojo cerrojo.toml",
    "git checkout HEAD -- .cerrojo",
    "git merge --abort",
  );
});
