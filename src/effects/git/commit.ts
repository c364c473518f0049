import { MAX_FILE_BYTES, readText } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { join } from "../../host/paths.ts";
import { mayHoldSecret, scannableText } from "../../syntax/formats/secret-hint.ts";
import { emit, reveal } from "../context.ts";
import type { AddedText, CommitEffect } from "../effect.ts";
import { read } from "../files.ts";
import { flow } from "../flow.ts";
import { PATCH, patchedFiles } from "../patch.ts";
import { hole, isKnown, unresolved } from "../unknown.ts";
import { changesOf, messagesOf } from "./commit-content.ts";
import { EVERYTHING, type GitCall, type Pathspec, pathspec, type Subcommands, withListed } from "./git-call.ts";
import { noticeSkippedHooks, skipHooks } from "./hooks.ts";
import { deferredWorkTree, record, type Version, type WorkTree } from "./work-tree.ts";

const FEW_FILES = 50;

export function stage(tree: WorkTree, spec: Pathspec, { untracked = true, ignored = false } = {}): void {
  if (ignored) tree.open(spec);
  for (const [path, file] of tree.matching(spec)) {
    if (file.untracked && (!untracked || path.endsWith("/") || (!ignored && tree.isIgnored(path, file)))) continue;
    Object.assign(file, { staged: file.unstaged ?? file.staged, unstaged: undefined, untracked: false });
  }
}

/** Returns the files that a commit would hold, and marks them as committed in `tree`. */
function take(tree: WorkTree, all: boolean, only: Pathspec | undefined): [string, Version][] {
  if (all || only) stage(tree, only ?? EVERYTHING, { untracked: false });
  return tree.matching(only ?? EVERYTHING).flatMap(([path, file]): [string, Version][] => {
    const { staged } = file;
    file.staged = undefined;
    if (!file.unstaged) tree.files.delete(path);
    return staged ? [[path, staged]] : [];
  });
}

function addedText(git: GitCall, tree: WorkTree, files: readonly [string, Version][]): AddedText[] {
  const { repository } = git.checkout;
  const diff = (...against: string[]): (() => Map<string | undefined, string>) =>
    lazy(() => {
      const patch = repository.git(["diff", ...PATCH, ...against]);
      return new Map(patchedFiles(patch ?? "").map(({ to, added }) => [to?.slice(2), added.join("\n")]));
    });
  const [staged, changed] = [diff("--cached"), diff("HEAD")];
  return files.map(([name, version]) => {
    const path = join(tree.root, name);
    // A look at a few whole files is quicker than asking git what is new in them.
    const isOnDisk = version.kind === "index" ? version.isOnDisk : version.kind === "host" && version.path === path;
    const isWorthReading = files.length <= FEW_FILES || !changed().has(name);
    const whole = isOnDisk && isWorthReading ? readText(git.world.host, path) : undefined;
    // Git takes UTF-16 for binary, and prints no lines of it.
    if (whole?.includes("\0")) return { path, text: scannableText(whole) };
    if (whole !== undefined && !mayHoldSecret(whole)) return { path, text: "" };
    if (version.kind === "index") return { path, text: staged().get(name) ?? "" };
    if (version.kind === "host" && version.path === path) {
      const isTooLarge = (git.world.host.stat(path)?.size ?? 0) > MAX_FILE_BYTES;
      return { path, text: changed().get(name) ?? (isTooLarge ? undefined : (tree.textOf(version) ?? "")) };
    }
    const old = new Set(readText(git.world.host, path)?.split("\n"));
    const fresh = (tree.textOf(version) ?? "").split("\n").filter((line) => !old.has(line));
    return { path, text: [changed().get(name) ?? "", ...fresh].join("\n") };
  });
}

export function commit(
  git: GitCall,
  all: boolean,
  only?: Pathspec,
  facts: { readonly isWhole?: boolean } & Pick<CommitEffect, "messages"> = {},
): void {
  const { branch, repository } = git.checkout;
  const before = deferredWorkTree(git, git.checkout, "tracked");
  const taken = lazy(() => {
    const tree = before();
    const touched = take(tree, all, only);
    return tree.known ? { tree, touched, files: touched.filter(([, { kind }]) => kind !== "gone") } : undefined;
  });
  emit(git, {
    kind: "commit",
    branch: branch !== undefined && isKnown(branch) ? branch : undefined,
    unresolved: unresolved(branch ?? ""),
    root: repository.root,
    files: () => taken()?.files.map(([path]) => join(repository.root, path)),
    isUnsure: () => taken()?.tree.hasUnknownRules === true,
    added: lazy(() => {
      const found = taken();
      return found && addedText(git, found.tree, found.files);
    }),
    messages: facts.messages,
    changes: lazy(() => {
      const found = facts.isWhole ? taken() : undefined;
      return found && changesOf(git, found.touched);
    }),
  });
  record(git, (tree) => take(tree, all, only));
}

const add: Subcommands[string] = {
  options:
    "-f,--force -n,--dry-run -u,--update -A,--all -N,--intent-to-add -p,--patch --chmod= --pathspec-from-file= --refresh",
  run(git) {
    const { options } = git;
    const paths = withListed(git, git.operands);
    if (options.has("-n", "--refresh") || (paths.length === 0 && !options.has("-A", "-u", "-p"))) return;
    const spec = pathspec(git, paths);
    const reach = { untracked: !options.has("-u", "-p"), ignored: options.has("-f") };
    record(git, (tree) => stage(tree, spec, reach), reach.ignored);
  },
};

export const committing: Subcommands = {
  add,
  stage: add,
  "update-index": {
    options: "--add --remove --force-remove --chmod= --stdin --cacheinfo=",
    run(git) {
      const paths = [
        ...withListed(git, git.operands),
        ...git.options.values("--cacheinfo").map((info) => info.split(",").at(-1) ?? ""),
      ];
      const adds = git.options.has("--add");
      if (paths.length === 0 || (git.options.given.length > 0 && !adds)) return;
      const spec = pathspec(git, paths);
      record(git, (tree) => stage(tree, spec, { untracked: adds, ignored: adds }), adds);
    },
  },
  commit: {
    options: `-m,--message= -F,--file= -C,--reuse-message= -c,--reedit-message= --fixup= --squash= --author= --date=
      -t,--template= --cleanup= --trailer= -S,--gpg-sign? -u,--untracked-files? -a,--all -i,--include -o,--only
      -s,--signoff -n,--no-verify --verify --verbose --dry-run --short --porcelain --amend --allow-empty --pathspec-from-file=`,
    run(git) {
      const { options } = git;
      if (options.has("--dry-run", "--short", "--porcelain")) return;
      reveal(git, { origins: [...git.carried, ...options.values("-F").flatMap((file) => read(git, file).origins)] });
      noticeSkippedHooks(git, options.has("-n"));
      const paths = withListed(git, git.operands);
      const spec = paths.length > 0 ? pathspec(git, paths) : undefined;
      if (spec && options.has("-i")) record(git, (tree) => stage(tree, spec, { untracked: false }));
      commit(git, options.has("-a"), options.has("-i") ? undefined : spec, {
        messages: messagesOf(git),
        isWhole: !options.has("--amend"),
      });
    },
  },
  "commit-tree": {
    options: "-p= -m= -F=",
    run(git) {
      skipHooks(git, "commit-tree");
      commit(git, false, undefined, { messages: messagesOf(git) });
      return flow(hole("a commit"));
    },
  },
};
