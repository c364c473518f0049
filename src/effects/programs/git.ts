import { dirname } from "../../host/paths.ts";
import { Arguments } from "../../syntax/shell/arguments.ts";
import { simpleCommands } from "../../syntax/shell/commands.ts";
import { parseShell } from "../../syntax/shell/parse.ts";
import { environment, inFolder, realPath, withStep } from "../context.ts";
import { type Result, SILENT, unknownFlow } from "../flow.ts";
import { start } from "../follow.ts";
import { branching } from "../git/branches.ts";
import { type Checkout, checkoutAt, simulatedCheckout, switchTo } from "../git/checkout.ts";
import { committing } from "../git/commit.ts";
import { configKey } from "../git/config-text.ts";
import { type GitCall, type Subcommand, type Subcommands, setting } from "../git/git-call.ts";
import { merging, stagePatch } from "../git/merge.ts";
import { pushing } from "../git/push.ts";
import { querying } from "../git/queries.ts";
import { restoring } from "../git/restore.ts";
import { stashing } from "../git/stash.ts";
import { submodules } from "../git/submodules.ts";
import { runShell } from "../interpreter/scripts.ts";
import type { Call, Examples, Program } from "../program.ts";
import { hole, isKnown } from "../unknown.ts";
import { applyPatch } from "./editors.ts";

/** Git's own commands cannot be aliases, so they need no look at the configuration. */
const OTHER_COMMANDS =
  /^(check-\w+|cherry|format-patch|gc|help|ls-tree|merge-base|rev-list|shortlog|show-ref|version|write-tree)$/;

const running: Subcommands = {
  apply: {
    options: "-R,--reverse -p= --check --stat --numstat --summary --cached --apply --directory=",
    run(git) {
      if (git.options.has("--check", "--stat", "--numstat", "--summary", "--cached") && !git.options.has("--apply"))
        return;
      applyPatch(git, git.operands, Number(git.options.value("-p") ?? 1));
      if (git.options.has("--index")) stagePatch(git);
    },
  },
  rebase: {
    options: "-x,--exec= --onto= -s,--strategy= -X,--strategy-option=",
    run(git) {
      if (git.operands[1]) switchTo(git.checkout, git.operands[1]);
      for (const command of git.options.values("-x")) runShell(git, command);
    },
  },
  // filter-branch refuses to run over uncommitted work, and keeps the old commits under `refs/original`. What is left
  // to follow are its filters, which are shell commands.
  "filter-branch": {
    options: "--tree-filter= --index-filter= --env-filter= --msg-filter= -d=",
    run(git) {
      const scratch = inFolder(git, `${git.options.value("-d") ?? ".git-rewrite"}/t`);
      for (const { spellings, value } of git.options.given)
        if (value && spellings[0]?.endsWith("-filter")) runShell(scratch, value);
    },
  },
  bisect: {
    optionsFirst: true,
    run: (git) => (git.operands[0] === "run" ? start(git, git.operands.slice(1)) : undefined),
  },
};

/** The guard builds a table when the search gets to it, so the most used come first. */
const TABLES = [
  () => querying,
  () => committing,
  () => pushing,
  () => restoring,
  () => branching,
  () => merging,
  () => stashing,
  () => submodules,
  () => running,
];

const subcommandNamed = (name: string): Subcommand | undefined =>
  TABLES.find((table) => Object.hasOwn(table(), name))?.()[name];

function overridesOf(call: Call): Map<string, string[]> {
  const variable = (name: string): string => environment(call, name) ?? "";
  const counted = Array.from(
    { length: Math.min(Number(variable("GIT_CONFIG_COUNT")) || 0, 100) },
    (_, i) => `${variable(`GIT_CONFIG_KEY_${i}`)}=${variable(`GIT_CONFIG_VALUE_${i}`)}`,
  );
  const inherited =
    environment(call, "GIT_CONFIG_PARAMETERS")
      ?.split(/' +'/)
      .map((pair) => pair.replaceAll("'", "")) ?? [];
  const indirect = call.options
    .values("--config-env")
    .map((pair) => pair.replace(/=(\w+)$/, (_, name) => `=${variable(name)}`));
  const overrides = new Map<string, string[]>();
  for (const pair of [...counted, ...inherited, ...indirect, ...call.options.values("-c")]) {
    const [key = "", value = "true"] = pair.split(/=(.*)/s);
    overrides.set(configKey(key), [...(overrides.get(configKey(key)) ?? []), value]);
  }
  return overrides;
}

function checkoutOf(call: Call): Checkout {
  const { world, shell, options } = call;
  const gitDir = options.value("--git-dir") ?? environment(call, "GIT_DIR");
  const folder = gitDir ? dirname(realPath(call, gitDir)) : shell.cwd;
  return checkoutAt(world, folder) ?? simulatedCheckout(folder, isKnown(folder) ? "clean" : "unknown", hole("HEAD"));
}

function runAlias(git: GitCall, outer: Call, alias: string): Result {
  if (git.stack.includes(`git ${git.name}`)) return SILENT;
  const stack = [...git.stack, `git ${git.name}`];
  if (alias.startsWith("!")) {
    const atTop = inFolder({ ...git, stack }, git.checkout.repository.root);
    return runShell(atTop, alias.slice(1) + (git.args.length > 0 ? ' "$@"' : ""), ["sh", ...git.args]);
  }
  const words = simpleCommands(parseShell(`git ${alias}`).script)[0]?.words.map(({ value }) => value) ?? [];
  const before = outer.args.slice(0, outer.args.length - outer.operands.length);
  return start(withStep({ ...outer, stack }, `git ${alias}`), ["git", ...before, ...words.slice(1), ...git.args]);
}

function runGit(outer: Call): Result {
  const [name, ...args] = outer.operands;
  if (name === undefined || args[0] === "--help" || args[0] === "-h") return unknownFlow("git");
  const call = outer.options.values("-C").reduce(inFolder, outer);
  const subcommand = subcommandNamed(name);
  const options = new Arguments(args, { abbreviates: true, ...subcommand });
  const git: GitCall = {
    ...call,
    name,
    args,
    options,
    operands: options.operands,
    checkout: checkoutOf(call),
    overrides: overridesOf(call),
  };
  if (!Object.hasOwn(querying, name) && !/^(add|commit|push|fetch|branch|config)$/.test(name))
    call.world.disk.unsure = true;
  if (subcommand) return options.has("--help") ? SILENT : (subcommand.run(git) ?? SILENT);
  const alias = OTHER_COMMANDS.test(name) ? undefined : setting(git, `alias.${name.toLowerCase()}`);
  return alias === undefined ? unknownFlow(`git ${name}`) : runAlias(git, outer, alias);
}

export const git: readonly Program[] = [
  {
    names: "git hub",
    options: "-C= -c= --git-dir= --work-tree= --namespace= --config-env= --exec-path?",
    optionsFirst: true,
    grammarOf: (name) => ({ abbreviates: true, ...subcommandNamed(name) }),
    run: runGit,
  },
];

export const examples: Examples = {
  "git push": ["push work to origin"],
  "git push --force-w origin HEAD": ["force-push with a lease work to origin"],
  "git push origin +HEAD:heads/main :old": ["force-push main to origin", "delete old from origin"],
  'git push origin "release/$NAME"': ["push <unresolved release/$NAME> to origin"],
  "git push -nf": [],
  "git switch main && git push": ["push main to origin"],
  "git tag v2 && git push origin v2": ["push a tag to origin"],
  'git tag v2 && git push origin "$(git tag | tail -1)"': ["push a tag to origin"],
  "git stash && git stash list --format=%gd | xargs -n1 git stash drop": ["discard the new stash"],
  "git blame --contents .env b.md": ["read .env", "read b.md"],
  "git config -f .env --list": ["read .env"],
  "git -c alias.up='push -f' up": ["force-push work to origin"],
  "git commit -anm wip": ["skip git's hooks (--no-verify)", "commit on work"],
  "git commit -m -n": ["commit on work"],
  "git reset --hard": ["discard a.md"],
  "git stash && git reset --hard": ["discard nothing"],
  "git stash && git stash drop": ["discard the new stash"],
  "/usr/lib/git-core/git-push -f": ["force-push work to origin"],
  "git merge --no-ff main": ["commit on work"],
  "git merge main": [],
  "git filter-branch --tree-filter 'rm ../../b.md' HEAD": ["delete b.md"],
  "git cherry-pick --abort": [],
  "git am < /dev/null": ["commit on work"],
  "git clone https://example.com/x.git": ["contact example.com", "create x"],
};
