import { worktrees } from "../../host/git-facts.ts";
import { basename } from "../../host/paths.ts";
import { anyWildcard } from "../../syntax/shell/patterns.ts";
import { absolute, realPath } from "../context.ts";
import { makeFolder, read } from "../files.ts";
import { flow, fromLines, type Result, unknownFlow } from "../flow.ts";
import { contact, isRemote } from "../network.ts";
import { hole, isKnown } from "../unknown.ts";
import { type Checkout, checkoutAt, hasRef, refsUnder, simulatedCheckout, switchTo } from "./checkout.ts";
import { configKey } from "./config-text.ts";
import { dropAll } from "./discard.ts";
import { EVERYTHING, type GitCall, type Subcommands, setting } from "./git-call.ts";
import { folderOf, hooksFolder, noticeHooksPath, noticeSkippedHooks } from "./hooks.ts";
import { dropBranches } from "./lost-commits.lazy.ts";
import { contactRemote } from "./push.ts";

export const answer = (text: string): Result => ({ ...flow(`${text}\n`), ok: isKnown(text) ? true : undefined });

function track({ checkout }: GitCall, branch: string | undefined, upstream: string): void {
  const [remote = "", ...name] = upstream.split("/");
  checkout.shared.config
    .set(`branch.${branch}.remote`, [remote])
    .set(`branch.${branch}.merge`, [`refs/heads/${name.join("/")}`]);
}

export function createBranch(git: GitCall, name: string, start: string | undefined): void {
  const replaces = git.name === "branch" ? git.options.has("-f") : git.options.has("-B", "-C");
  if (replaces && name !== git.checkout.branch) dropBranches(git, [name], { keepsLog: true });
  git.checkout.shared.refs.set(`refs/heads/${name}`, true);
  if (start && !git.options.has("--no-track") && hasRef(git.world, git.checkout, `refs/remotes/${start}`))
    track(git, name, start);
}

const namesUnder = (checkout: Checkout, prefix: string): string[] =>
  refsUnder(checkout, prefix).map((ref) => ref.slice(prefix.length));

function branch(git: GitCall): Result | undefined {
  const { options, operands, checkout } = git;
  const [first, second] = operands;
  const upstream = options.value("-u");
  if (options.has("--show-current")) return answer(checkout.branch ?? "");
  const isForced = options.has("-f") || git.args.some((arg) => /^-[a-z]*[DM][a-z]*$/.test(arg));
  // Without force, git itself refuses to drop a branch that is not merged.
  const others = operands.filter((name) => name !== checkout.branch);
  if (isForced && options.has("-d") && !options.has("-r")) dropBranches(git, others);
  const target = second ?? first;
  if (isForced && options.has("-m") && target && target !== (second ? first : checkout.branch))
    dropBranches(git, [target]);
  if (upstream !== undefined) track(git, first ?? checkout.branch, upstream);
  else if (options.has("-m") && first) {
    if (second === undefined || first === checkout.branch) switchTo(checkout, second ?? first);
  } else if (first && !options.has("-d", "-l", "-r", "-a", "--contains", "--merged", "--no-merged"))
    createBranch(git, first, second);
  else if (options.given.length === (options.has("-l") ? 2 : 1) && options.value("--format") === "%(refname:short)")
    return flow(() => fromLines(namesUnder(checkout, "refs/heads/").filter(anyWildcard(first ? operands : ["*"]))));
  else if (git.args.length === 0) {
    const line = (name: string): string => `${name === checkout.branch ? "*" : " "} ${name}`;
    return flow(() => fromLines(namesUnder(checkout, "refs/heads/").map(line)));
  } else return unknownFlow("git branch");
  return undefined;
}

function config(git: GitCall): Result | undefined {
  const { options, checkout } = git;
  const verb = /^(set|unset|get|list|edit|(remove|rename)-section)$/.test(git.operands[0] ?? "")
    ? git.operands[0]
    : undefined;
  const [name = "", value] = git.operands.slice(verb ? 1 : 0);
  const key = configKey(name);
  const removesCore =
    key === "core" && (options.has("--remove-section", "--rename-section") || verb?.endsWith("section"));
  const unsets = removesCore || verb === "unset" || options.has("--unset", "--unset-all");
  if (options.has("-f") && (verb === "list" || options.has("-l")))
    return unknownFlow("git config", read(git, options.value("-f") ?? "").origins);
  if (!unsets && (value === undefined || verb === "get" || options.has("--get", "--get-all", "--get-regexp"))) {
    const found =
      /^(branch|remote|init|core)\./.test(key) && !key.endsWith("url") ? () => setting(git, key) : undefined;
    return flow(() => `${found?.() ?? hole(name)}\n`);
  }
  if (options.has("-f") && !/(\.git\/|\.git)config$/.test(options.value("-f") ?? "")) return undefined;
  if (key === "core.hookspath" || removesCore) {
    const hooksPath = unsets ? undefined : value;
    const isDefault = hooksFolder(git, checkout) === folderOf(git, checkout, undefined);
    if (!(unsets && options.has("--global") && !isDefault)) noticeHooksPath(git, checkout, hooksPath);
    git.world.hooksFolders.set(checkout.repository.root, folderOf(git, checkout, hooksPath));
  }
  const before = options.has("--add") ? (checkout.shared.config.get(key) ?? []) : [];
  checkout.shared.config.set(key, unsets || value === undefined ? [] : [...before, value]);
  return undefined;
}

function addCheckout(
  git: GitCall,
  folder: string,
  state: "clean" | "new",
  name: string | undefined,
  linked = false,
): void {
  const root = realPath(git, folder);
  if (checkoutAt(git.world, root)?.repository.root === root) return;
  makeFolder(git, folder);
  git.world.checkouts.set(root, simulatedCheckout(root, state, name, linked ? git.checkout : undefined));
}

function worktree(git: GitCall): void {
  const { options, world } = git;
  const [verb, folder = "", start] = git.operands;
  const name = options.has("--detach") ? undefined : (options.value("-b", "-B") ?? start ?? basename(folder));
  if (verb === "add") addCheckout(git, folder, "clean", name, true);
  if (verb !== "remove") return;
  const named = worktrees(world.host, git.checkout.repository).find((path) => path.endsWith(`/${folder}`));
  const root = named ?? realPath(git, folder);
  const checkout = checkoutAt(world, root);
  if (checkout?.repository.root === root) dropAll({ ...git, checkout }, EVERYTHING, options.has("-f"));
}

const fetching: Subcommands[string] = {
  options: "--depth= -j,--jobs= -s,--strategy= -X,--strategy-option= --no-verify --verify --no-verify-signatures",
  run(git) {
    if (git.name === "pull") noticeSkippedHooks(git, git.options.has("--no-verify"));
    contactRemote(git, git.operands[0] ?? "origin");
    return unknownFlow(`git ${git.name}`);
  },
};

export const branching: Subcommands = {
  branch: {
    options:
      "-m,-M,--move -d,-D,--delete -f,--force -l,--list -r,--remotes -a,--all -u,--set-upstream-to= --show-current --format= --sort=",
    run: branch,
  },
  tag: {
    options: "-m,--message= -F,--file= -u= -d,--delete -l,--list --sort= --format=",
    run({ options, operands: [name], checkout }) {
      if (name && !options.has("-l")) checkout.shared.refs.set(`refs/tags/${name}`, !options.has("-d"));
      const isPlainList = !name && !options.has("--format", "-n");
      return isPlainList ? flow(() => fromLines(namesUnder(checkout, "refs/tags/"))) : unknownFlow("git tag");
    },
  },
  describe: {
    options: "--abbrev? --match= --exclude=",
    run({ options, checkout: { repository } }) {
      const newest = ["--merged=HEAD", "--sort=-creatordate", "--count=1", "--format=%(refname:short)", "refs/tags"];
      const isTagAlone = options.value("--abbrev") === "0" && !options.has("--all");
      return flow(() => (isTagAlone && repository.git(["for-each-ref", ...newest])) || hole("git describe"));
    },
  },
  config: {
    options: "-f,--file= --type= --default= --add --unset --unset-all --get --get-all --global -l,--list",
    run: config,
  },
  remote: {
    options: "-t= -m= --mirror?",
    run({ operands: [verb, name, url], options, checkout }) {
      if (url && (verb === "add" || verb === "set-url")) checkout.shared.config.set(`remote.${name}.url`, [url]);
      if (verb === "add" && options.has("--mirror")) checkout.shared.config.set(`remote.${name}.mirror`, ["true"]);
      return unknownFlow("git remote");
    },
  },
  worktree: { options: "-b= -B= -d,--detach -f,--force --reason=", run: worktree },
  init: {
    options: "-b,--initial-branch= --template= --separate-git-dir=",
    run: (git) =>
      addCheckout(git, git.operands[0] ?? ".", "new", git.options.value("-b") ?? hole("the default branch")),
  },
  clone: {
    options: "-b,--branch= -o,--origin= --depth= -c,--config= --reference= --filter= -j,--jobs= --template=",
    run(git) {
      const [url = "", folder = basename(url).replace(/\.git$/, "")] = git.operands;
      if (isRemote(url)) contact(git, url);
      const { disk } = git.world;
      const heads = isRemote(url)
        ? []
        : ["HEAD", ".git/HEAD"].map((name) => disk.text(absolute(git, `${url}/${name}`)));
      const first = heads.join("").match(/^ref: refs\/heads\/(.+)/)?.[1];
      addCheckout(git, folder, "clean", git.options.value("-b") ?? first ?? hole("the default branch"));
    },
  },
  fetch: fetching,
  pull: fetching,
  "ls-remote": fetching,
};
