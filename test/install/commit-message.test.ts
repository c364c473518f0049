import path from "node:path";
import { describe, expect, test } from "vitest";
import { idleGitHooks } from "../../src/analysis/install/open-ways.ts";
import { lazy } from "../../src/host/lazy.ts";
import { hasClient, hasProgram } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";
import { policyOf, RULES, shell, snapshot, sync, uninstall } from "./support.ts";

const MESSAGES = `
[[rule]]
id = "conventional"
say = "Write conventional commits."
deny = [{ effect = "commit", message-not = '^(feat|fix): ' }, { effect = "commit", message = 'WIP' }]
people = true
`;
/** It puts $TYPED above what git wrote. */
const EDITOR = {
  "../editor": { executable: '#!/bin/sh\n{ printf "$TYPED"; cat "$1"; } > "$1.new"; mv "$1.new" "$1"\n' },
};

function synced(files = {}) {
  const repo = scratch({ "cerrojo.toml": policyOf(MESSAGES), ...files }, { name: "mi año" });
  repo.write(EDITOR);
  expect(repo.cerrojo(["sync"]).status).toBe(0);
  shell(repo, "git add -A && git commit -n -m 'feat: locks'");
  return repo;
}

/** Commits a change that holds the forbidden word, as its file's name does. Gives the refusal, or "" if there was none. */
function refusal(repo, command, typed = "", env = {}) {
  const line = `echo WIP >> WIP.txt && git add WIP.txt && ${command}`;
  const { status, output } = shell(repo, line, { GIT_EDITOR: `'${repo.at("../editor")}'`, TYPED: typed, ...env });
  expect(status === 0 || output.includes("Rule conventional"), output).toBe(true);
  return status === 0 ? "" : output;
}

describe("a message is judged as git will keep it", () => {
  const repo = lazy(synced);
  test.each([
    ["git commit", "Update\\n", 'does not match `^(feat|fix): `: "Update"'],
    ["git commit", "feat: a\\n\\nWIP\\n", "matches `WIP`"],
    ["git commit -m 'feat: a' -m '# WIP'", "", "matches `WIP`"],
    ["git -c core.commentChar=';' commit", "# a\\nfeat: a\\n", '"# a"'],
    ["git config commit.cleanup scissors && git commit", "feat: a\\n# WIP\\n", "matches `WIP`"],
  ])("refuses %s of %s", (command, typed, reason) => {
    expect(refusal(repo(), command, typed)).toContain(reason);
    shell(repo(), "git config --unset commit.cleanup");
  });

  test.each([
    ["git commit", "\\n# WIP\\nfeat: a\\r\\n"],
    ["git commit --verbose", "feat: a\\n"],
    ["git -c core.commentChar=';' commit -v", "; WIP\\nfeat: a\\n"],
    ["git -c core.commentChar=auto commit -e -m '#1'", "feat: a\\n\\n"],
    ["git -c commit.cleanup=scissors commit", "feat: a\\n"],
    ["git commit --fixup HEAD", ""],
  ])("passes %s of %s", (command, typed) => expect(refusal(repo(), command, typed)).toBe(""));

  test("passes a merge, also when it is amended, and says how to get a refused message back", () => {
    const side = "git commit -nm a && git switch -c side HEAD~ && git commit -n --allow-empty -m b && git switch -";
    expect(refusal(repo(), `${side} && git merge --no-edit side && git commit --amend --no-edit`)).toBe("");
    expect(refusal(repo(), "git commit", "Update\\n")).toContain("--edit --file .git/COMMIT_EDITMSG");
  });

  test("leaves alone a branch whose guard is from before this hook", () => {
    const older = synced();
    older.write({ ".cerrojo/guard.cjs": 'process.exit(process.argv[2] === "pre-commit" ? 80 : 82);' });
    expect(refusal(older, "git commit -m Update")).toBe("");
  });
});

test.each([
  ["husky", { ".husky/commit-msg": "echo theirs\n" }, "husky", hasClient],
  ["lefthook", { "lefthook.yml": "commit-msg:\n  jobs:\n    - run: echo theirs\n" }, "lefthook install", hasClient],
  [
    "pre-commit",
    { ".pre-commit-config.yaml": "repos:\n  - repo: local\n    hooks: []\n" },
    "pre-commit install -ft commit-msg",
    hasProgram,
  ],
])("goes through %s, also in a second work tree", (name, files, activate, isInstalled) => {
  if (!isInstalled(name)) return;
  const repo = synced(files);
  const env = { PATH: `${path.join(process.env.CLIENTS ?? "", "node_modules/.bin")}:${process.env.PATH}` };
  expect(shell(repo, activate, env).status).toBe(0);
  expect(idleGitHooks(repo.host(), repo.root)).toBeUndefined();
  expect(refusal(repo, "git commit", "feat: a\\n", env)).toBe("");
  expect(refusal(repo, "git commit", "Update\\n", env)).toContain('"Update"');
  const elsewhere = `git worktree add -q ../other && cd ../other && ${activate} && git commit --allow-empty -m Other`;
  expect(refusal(repo, elsewhere, "", env)).toContain('"Other"');
});

test("the hook comes and goes with the rule, in a subfolder's policy too", () => {
  const repo = scratch({ "cerrojo.toml": policyOf(RULES), ".git/hooks/commit-msg": { executable: "#!/bin/sh\n" } });
  const [before, hook] = [snapshot(repo.root), () => repo.read(".git/hooks/commit-msg")];
  sync(repo);
  expect(hook()).toBe("#!/bin/sh\n");
  for (const remove of [sync, uninstall]) {
    repo.write({ "api/cerrojo.toml": policyOf(MESSAGES) });
    sync(repo);
    expect(hook()).toContain("guard.sh commit-msg");
    repo.write({ api: null });
    remove(repo);
    expect(hook()).toBe("#!/bin/sh\n");
  }
  expect(snapshot(repo.root)).toEqual(before);
});
