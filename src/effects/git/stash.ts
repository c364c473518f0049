import { records } from "../../host/git-facts.ts";
import { join } from "../../host/paths.ts";
import { flow, fromLines } from "../flow.ts";
import { hole } from "../unknown.ts";
import { discard, revertFiles } from "./discard.ts";
import { EVERYTHING, type GitCall, pathspec, type Subcommands } from "./git-call.ts";
import { dropBranches } from "./lost-commits.lazy.ts";
import { deferredWorkTree, record, type Stash, type WorkTree } from "./work-tree.ts";

const filesOf = (tree: WorkTree, { name }: Stash): string[] | undefined =>
  records(tree.checkout.repository.git(["diff-tree", "-r", "-z", "--name-only", `${name}^`, name]));

/** Whether all that an older stash holds is on the disk, as after `git stash apply`. */
function isOnDisk(tree: WorkTree, stash: Stash): boolean {
  const { repository } = tree.checkout;
  const files = filesOf(tree, stash);
  if (!files?.length || repository.git(["rev-parse", "-q", "--verify", `${stash.name}^3`])) return false;
  return repository.git(["diff", "--name-only", stash.name, "--", ...files]) === "";
}

function isLost(tree: WorkTree, stash: Stash): boolean {
  if (stash.applied) return false;
  return stash.files ? [...stash.files.values()].some(({ isOnlyCopy }) => isOnlyCopy) : !isOnDisk(tree, stash);
}

function save(git: GitCall, paths: readonly string[]): void {
  const { options } = git;
  const spec = pathspec(git, paths);
  record(
    git,
    (tree) => {
      const saved = tree.matching(spec).filter(([path, file]) => {
        if (options.has("-S")) return file.staged !== undefined;
        return !file.untracked || options.has("-a") || (options.has("-u") && !tree.isIgnored(path, file));
      });
      for (const [path, file] of saved) {
        if (options.has("-k") && file.staged) tree.files.set(path, { ...file, unstaged: undefined, isOnlyCopy: false });
        else tree.files.delete(path);
      }
      if (saved.length > 0) tree.stashes.unshift({ name: "the new stash", files: new Map(saved) });
    },
    options.has("-a"),
  );
}

function apply(tree: WorkTree, index: number, drops: boolean): void {
  const stash = tree.stashes[index];
  if (!stash) return;
  stash.applied = true;
  for (const [path, file] of stash.files ?? []) tree.files.set(path, { ...file });
  for (const path of stash.files ? [] : (filesOf(tree, stash) ?? []))
    tree.files.set(path, {
      unstaged: { kind: "host", path: join(tree.root, path) },
      untracked: false,
      isOnlyCopy: drops,
    });
  if (drops) tree.stashes.splice(index, 1);
}

function dropStashes(git: GitCall, index = 0, count = Infinity): void {
  discard(git, (tree) =>
    tree.stashes.splice(index, count).map((stash) => ({
      name: stash.name,
      isLost: isLost(tree, stash),
      // A stash that this call makes does not exist yet, so `undo` copies its files instead of its ref.
      ...(stash.files ? { files: stash.applied ? [] : [...stash.files.keys()] } : { ref: stash.name }),
    })),
  );
}

export const stashing: Subcommands = {
  stash: {
    options: "-m,--message= -u,--include-untracked -a,--all -k,--keep-index -S,--staged --format,--pretty=",
    run(git) {
      const [verb = "push", ...rest] = git.options.dashes === 0 ? ["push", ...git.operands] : git.operands;
      const index = Number(rest.at(-1)?.match(/^(?:stash@\{)?(\d+)\}?$/)?.[1] ?? 0);
      if (verb === "push" || verb === "save") save(git, verb === "push" ? rest : []);
      if (verb === "pop" || verb === "apply" || verb === "branch")
        record(git, (tree) => apply(tree, index, verb !== "apply"));
      if (verb === "drop" || verb === "clear") dropStashes(git, index, verb === "drop" ? 1 : Infinity);
      if (verb !== "list") return undefined;
      const now = deferredWorkTree(git, git.checkout);
      const format = git.options.value("--format")?.replace(/^t?format:/, "") ?? "%gd: %gs";
      const line = (at: number): string =>
        format.replace(/%(gd|[ac]\w|g?\w)/g, (field) => (field === "%gd" ? `stash@{${at}}` : hole(field)));
      return flow(() => fromLines(now().stashes.map((_, at) => line(at))));
    },
  },
  reflog: {
    run(git) {
      const [verb = "", ...refs] = git.operands;
      const isNow = git.args.some((arg) => /^--expire=(now|all)$/.test(arg));
      const reaches = refs.some((ref) => /^(refs\/)?stash\b/.test(ref)) || git.options.has("--all");
      if (!reaches || git.options.has("-n", "--dry-run") || !(verb === "expire" ? isNow : /^(delete|drop)$/.test(verb)))
        return;
      // When the log expires, the ref still holds the newest stash.
      dropStashes(git, verb === "expire" ? 1 : 0);
      // The logs are the only way back to commits that were amended, reset or rebased away.
      if (git.options.has("--all")) discard(git, () => [{ name: "git's logs", isLost: true }]);
    },
  },
  // filter-repo ends with `reset --hard` and expires every log. Without `--force` it works only on a fresh clone.
  "filter-repo": {
    options: "-f,--force --dry-run --analyze",
    run(git) {
      if (!git.options.has("-f") || git.options.has("--dry-run", "--analyze")) return;
      revertFiles(git, EVERYTHING, { staged: true });
      dropStashes(git);
    },
  },
  "update-ref": {
    options: "-m= -d",
    run(git) {
      const [ref = ""] = git.options.has("-d") ? git.operands : [];
      if (ref === "refs/stash") dropStashes(git);
      if (ref.startsWith("refs/heads/")) dropBranches(git, [ref.slice("refs/heads/".length)]);
    },
  },
};
