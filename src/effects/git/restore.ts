import { isInHead, records } from "../../host/git-facts.ts";
import { lazy } from "../../host/lazy.ts";
import { dirname, join } from "../../host/paths.ts";
import { gitignoreMatcher } from "../../syntax/formats/gitignore.ts";
import { absolute } from "../context.ts";
import { destination, edit, kindOf, move, remove } from "../files.ts";
import { flow } from "../flow.ts";
import { trackedFolders } from "../loss/unsaved.ts";
import { PATCH, patchedFiles } from "../patch.ts";
import { hole, isKnown } from "../unknown.ts";
import { createBranch } from "./branches.ts";
import { hasRef, previousBranch, switchTo } from "./checkout.ts";
import { discard, dropUntracked, revertFiles } from "./discard.ts";
import {
  EVERYTHING,
  fromRoot,
  type GitCall,
  type Pathspec,
  pathspec,
  type Subcommands,
  setting,
  withListed,
} from "./git-call.ts";
import { dropSubmodules, revertSubmodules } from "./submodules.ts";
import { record, type UncommittedFile } from "./work-tree.ts";

const RESOLVING = ["--ours", "--theirs", "-m", "--conflict"];

/** Puts files back to a commit, in the index and on the disk. */
function resetHard(git: GitCall): void {
  revertFiles(git, EVERYTHING, { staged: true });
  revertSubmodules(git, EVERYTHING);
}

function unstage(git: GitCall, spec: Pathspec): void {
  record(git, (tree) => {
    for (const [path, file] of tree.matching(spec)) {
      if (!file.staged) continue;
      const isNew = !isInHead(tree.checkout.repository, path);
      const unstaged = file.unstaged ?? { kind: "host", path: join(tree.root, path) };
      Object.assign(file, { staged: undefined, unstaged, untracked: isNew, ignored: undefined });
    }
  });
}

/** Files are rewritten where `source` differs from HEAD. Going back to HEAD changes nothing that was committed. */
export function rewriteFrom(git: GitCall, source: string | undefined, spec: Pathspec, base = "HEAD"): void {
  if (source === undefined || source === "HEAD" || !isKnown(source) || source.startsWith("-")) return;
  const { repository } = git.checkout;
  const differing = lazy(
    () => new Set(records(repository.git(["diff-tree", "-r", "-z", "--name-only", base, source]))),
  );
  const keeps = (path: string): boolean => spec(fromRoot(git, path)) && differing().has(fromRoot(git, path));
  for (const name of spec.named?.length ? spec.named : [""]) {
    const path = join(repository.root, name);
    if (kindOf(git, path) === "folder" || keeps(path)) edit(git, path, undefined, { keeps });
  }
}

/** The files that may get their text from `source`: all, if git cannot tell. With `deletes`, also those it lacks. */
function takenFrom(
  git: GitCall,
  source: string | undefined,
  spec: Pathspec,
  deletes: boolean,
): (() => string[]) | undefined {
  const { repository, previous } = git.checkout;
  const isTheirs = git.options.has("--theirs");
  if (!isTheirs && (source === undefined || source === "HEAD")) return undefined;
  const differing = (): readonly string[] | undefined => {
    if (isTheirs) return records(repository.git(["ls-files", "-z", "-u"]))?.map((line) => line.replace(/^.*?\t/, ""));
    if (source === undefined || !isKnown(source) || source.startsWith("-") || previous !== undefined) return undefined;
    const filter = deletes ? [] : ["--diff-filter=d"];
    return records(repository.git(["diff-tree", "-r", "-z", "--name-only", ...filter, "HEAD", source, "--"]));
  };
  // An earlier part of the call may bring the conflict about.
  const named = isTheirs ? (spec.named ?? []) : [];
  return () =>
    [...(differing() ?? repository.files() ?? []).filter((name) => spec(name)), ...named].map((name) =>
      join(repository.root, name),
    );
}

/** Stages what a patch from git adds, and gives its paths. */
export function stageAddedLines(git: GitCall, patch: () => string | undefined, only = EVERYTHING): Pathspec {
  const files = lazy(() => {
    const added = new Map<string, string>();
    for (const { to, added: lines } of patchedFiles(patch() ?? ""))
      if (to && only(to.slice(2))) added.set(to.slice(2), `${added.get(to.slice(2)) ?? ""}${lines.join("\n")}\n`);
    return added;
  });
  record(git, (tree) => {
    for (const [path, text] of files())
      tree.files.set(path, { staged: { kind: "file", content: flow(text) }, untracked: false, isOnlyCopy: false });
  });
  return (path) => files().has(path);
}

function changeBranch(git: GitCall, target: string | undefined, forced: boolean): void {
  const { options, checkout, world } = git;
  const created = options.value("-b", "-B", "-c", "-C", "--orphan");
  if (forced) resetHard(git);
  world.disk.unsure = true;
  if (created !== undefined) createBranch(git, created, target);
  if (created !== undefined || options.has("--detach")) switchTo(checkout, created);
  else if (target !== undefined && target !== "HEAD") switchTo(checkout, branchNamed(git, target));
}

/** Undefined for what detaches HEAD. */
function branchNamed({ options, checkout, world }: GitCall, target: string): string | undefined {
  if (target === "-" || target === "@{-1}") return previousBranch(world, checkout) ?? hole("@{-1}");
  if (options.has("-t")) return target.replace(/^[^/]*\//, "");
  const has = (prefix: string): boolean => hasRef(world, checkout, prefix + target);
  const detaches =
    !has("refs/heads/") && (has("refs/tags/") || has("refs/remotes/") || /[~^]|^[0-9a-f]{7,40}$/.test(target));
  return detaches ? undefined : target;
}

function checkOut(git: GitCall): void {
  const { options, operands, checkout, world } = git;
  const [first] = operands;
  const isRef = (name: string): boolean =>
    ["heads", "tags", "remotes", "remotes/origin"].some((kind) => hasRef(world, checkout, `refs/${kind}/${name}`));
  const isPath = (name: string): boolean => !isRef(name) && (kindOf(git, name) !== undefined || /^:|\*/.test(name));
  const creates = options.has("-b", "-B", "--orphan");
  const split = options.dashes ?? (first !== undefined && !creates && isPath(first) ? 0 : 1);
  const paths = withListed(git, operands.slice(split));
  const source = split > 0 ? first : undefined;
  if (paths.length === 0 && !options.has("-p")) {
    changeBranch(git, source, options.has("-f"));
    return;
  }
  const spec = pathspec(git, paths);
  revertFiles(git, spec, {
    staged: source !== undefined,
    resolves: options.has(...RESOLVING),
    taken: takenFrom(git, source, spec, false),
  });
  revertSubmodules(git, spec);
  rewriteFrom(git, source, spec);
  // Taking a file from a commit also stages it, ignored or not.
  if (source !== undefined && source !== "HEAD" && isKnown(source))
    stageAddedLines(git, () => checkout.repository.git(["diff-tree", "-r", ...PATCH, "HEAD", source, "--"]), spec);
}

function clean(git: GitCall): void {
  const { options, operands, checkout } = git;
  if (
    options.has("-n") ||
    (!options.has("-f", "-i") && !/^(false|no|off|0)$/i.test(setting(git, "clean.requireforce") ?? ""))
  )
    return;
  const spec = pathspec(git, operands.length > 0 ? operands : ["."]);
  const excluded = gitignoreMatcher(options.values("-e"));
  const { repository } = checkout;

  const entersFolders = options.has("-d") || operands.length > 0;
  const here = fromRoot(git, git.shell.cwd) || ".";
  const chooses = (path: string, ignored: boolean): boolean => {
    if (
      !entersFolders &&
      (path.endsWith("/") || (dirname(path) !== here && !trackedFolders(repository).has(dirname(path))))
    )
      return false;
    return options.has("-X") ? ignored || excluded(path) : !excluded(path) && (!ignored || options.has("-x"));
  };
  const ignoredToo = options.has("-x", "-X");
  const forces = options.given.filter(({ spellings }) => spellings.includes("-f")).length;
  dropUntracked(git, spec, chooses, { ignored: ignoredToo, repositories: forces > 1 });
  const which = options.has("-X") ? ["--ignored", "--exclude-standard"] : ignoredToo ? [] : ["--exclude-standard"];
  const others = lazy(() => records(repository.git(["ls-files", "-z", "--others", "--directory", ...which])));
  const keeps = (path: string): boolean => {
    const name = fromRoot(git, path);
    return (
      spec(name) &&
      chooses(name, options.has("-X")) &&
      (others()?.some((other) => other === name || (other.endsWith("/") && name.startsWith(other))) ?? true)
    );
  };
  if (checkout.state === "real")
    remove(git, repository.root, {
      recursive: true,
      isAccountedFor: true,
      keeps,
      enters: (folder) => !folder.endsWith("/.git"),
    });
}

function removeTracked(git: GitCall): void {
  const { options } = git;
  const paths = withListed(git, git.operands);
  if (options.has("-n") || paths.length === 0) return;
  const spec = pathspec(git, paths);
  if (options.has("--cached")) {
    record(git, (tree) => {
      for (const [, file] of tree.matching(spec))
        Object.assign(file, { staged: undefined, untracked: true, ignored: undefined });
      for (const name of spec.named ?? []) {
        const unstaged = { kind: "host" as const, path: join(tree.root, name) };
        if (!tree.files.has(name) && git.world.host.stat(unstaged.path)?.kind === "file")
          tree.files.set(name, { unstaged, untracked: true, isOnlyCopy: false });
      }
    });
    return;
  }
  if (options.has("-f")) {
    revertFiles(git, spec, { staged: true });
    dropSubmodules(git, spec);
  }
  // Without `-f`, git refuses to remove a file that has changes.
  const reach = { recursive: true, isAccountedFor: true };
  // It leaves the untracked files of a folder, which the removal below would take out of the tree.
  let untracked: [string, UncommittedFile][] = [];
  record(git, (tree) => {
    untracked = tree.matching(spec).filter(([, file]) => file.untracked);
  });
  for (const path of paths) if (!/^:|\*/.test(path)) remove(git, path, reach);
  record(git, (tree) => {
    for (const [path, file] of untracked) tree.files.set(path, file);
  });
  if (paths.some((path) => /^:|\*/.test(path)))
    remove(git, git.checkout.repository.root, {
      ...reach,
      keeps: (path) => spec(fromRoot(git, path)),
      enters: (folder) => !/\/(\.git|node_modules)$/.test(folder),
    });
}

export const restoring: Subcommands = {
  checkout: {
    options:
      "-b= -B= --orphan= -f,--force -d,--detach -t,--track? -p,--patch -m,--merge --ours --theirs --conflict= --pathspec-from-file=",
    run: checkOut,
  },
  switch: {
    options: "-c,--create= -C,--force-create= --orphan= -f,--force,--discard-changes -d,--detach -t,--track?",
    run: (git) => changeBranch(git, git.operands[0], git.options.has("-f")),
  },
  restore: {
    options:
      "-s,--source= -S,--staged -W,--worktree -p,--patch -m,--merge --ours --theirs --conflict= --pathspec-from-file=",
    run(git) {
      const { options } = git;
      const paths = withListed(git, git.operands);
      if (paths.length === 0 && !options.has("-p")) return;
      const spec = pathspec(git, paths);
      if (options.has("-S") && !options.has("-W")) return unstage(git, spec);
      revertFiles(git, spec, {
        staged: options.has("-S"),
        resolves: options.has(...RESOLVING),
        taken: takenFrom(git, options.value("-s"), spec, true),
      });
      revertSubmodules(git, spec);
      rewriteFrom(git, options.value("-s"), spec);
    },
  },
  reset: {
    options: "--hard --soft --mixed --merge --keep --pathspec-from-file=",
    run(git) {
      const { options, operands } = git;
      const mode = options.given.findLast(({ spellings: [name = ""] }) => /^--(hard|soft|mixed|merge|keep)$/.test(name))
        ?.spellings[0];
      if (mode === "--hard") return resetHard(git);
      if (mode === "--merge") return dropStaged(git);
      if (mode === "--soft") return;
      const split = options.dashes ?? (operands[0] !== undefined && kindOf(git, operands[0]) ? 0 : 1);
      unstage(git, pathspec(git, withListed(git, operands.slice(split))));
    },
  },
  clean: { options: "-f,--force -n,--dry-run -i,--interactive -d -x -X -e,--exclude= -q,--quiet", run: clean },
  rm: { options: "-f,--force -n,--dry-run --cached -r --pathspec-from-file=", run: removeTracked },
  mv: {
    options: "-f,--force -n,--dry-run -k",
    run(git) {
      const target = git.operands.at(-1) ?? "";
      for (const source of git.options.has("-n") ? [] : git.operands.slice(0, -1)) {
        const to = destination(git, source, target);
        const spec = pathspec(git, [absolute(git, source), absolute(git, to)]);
        move(git, source, to);
        record(git, (tree) => {
          for (const [, file] of tree.matching(spec))
            Object.assign(file, { staged: file.unstaged, unstaged: undefined, untracked: false });
        });
      }
    },
  },
  "checkout-index": {
    options: "-f,--force -a,--all --prefix= --temp --stdin",
    run(git) {
      const paths = git.options.has("-a") ? ["."] : withListed(git, git.operands);
      if (git.options.has("-f") && !git.options.has("--prefix", "--temp") && paths.length > 0)
        revertFiles(git, pathspec(git, paths));
    },
  },
  "read-tree": {
    options: "--reset -u -n,--dry-run",
    run(git) {
      if (git.options.has("--reset") && git.options.has("-u") && !git.options.has("-n")) resetHard(git);
    },
  },
};

/** `reset --merge` drops what is staged, unless it is backing out of a merge. */
function dropStaged(git: GitCall): void {
  if (git.world.host.stat(join(git.checkout.repository.gitDir, "MERGE_MSG"))) return;
  discard(git, (tree) =>
    tree
      .matching(EVERYTHING)
      .flatMap(([path, { staged, unstaged, isOnlyCopy }]) =>
        staged && staged.kind !== "gone" && !unstaged && tree.files.delete(path)
          ? { name: path, isLost: isOnlyCopy, files: [path] }
          : [],
      ),
  );
}
