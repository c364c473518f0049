import { lazy } from "../../host/lazy.ts";
import { join, relative } from "../../host/paths.ts";
import { type Context, emit } from "../context.ts";
import { contentsOf, destruction } from "../loss/destruction.ts";
import { isInDisposableFolder, isUnsavedWork } from "../loss/unsaved.ts";
import type { Checkout } from "./checkout.ts";
import type { Pathspec } from "./git-call.ts";
import { deferredWorkTree, record, type UncommittedFile, WorkTree } from "./work-tree.ts";

type InCheckout = Context & { readonly checkout: Checkout };

/** One thing that a git command drops. */
export interface Dropped {
  /** A path from the root, or a stash. */
  readonly name: string;
  /** Nothing else holds it, and no tool would make it again. */
  readonly isLost: boolean;
  /** From the root: the files on the disk that hold it now. */
  readonly files?: readonly string[];
  /** The ref that holds it now. */
  readonly ref?: string;
}

/** Records a `discard-work` effect. `drop` removes the work from a tree and returns it, once a rule asks. */
export function discard(
  git: InCheckout,
  drop: (tree: WorkTree) => Dropped[],
  spec?: Pathspec,
  ignored = false,
  taken?: () => string[],
): void {
  const { repository } = git.checkout;
  const extent = ignored ? "ignored" : "untracked";
  const tree = lazy(deferredWorkTree(git, git.checkout, extent));
  const dropped = lazy(() => drop(tree()));
  const lost = lazy(() => {
    const names = dropped().flatMap(({ name, isLost }) => (isLost ? name : []));
    return !tree().known || (spec?.unsure && names.length > 0) ? undefined : names;
  });
  // An earlier command of the call may fail, so `undo` must also copy what this one would drop on its own.
  const isFirst = git.world.history.length === 0;
  const droppedIfAlone = (): Dropped[] => (isFirst ? [] : drop(new WorkTree(git.world, git.checkout, extent)));
  emit(git, {
    kind: "discard-work",
    repository,
    linked: repository.gitDir !== repository.commonDir,
    lost,
    byName: Boolean(spec?.named?.length && !spec.named.includes("")),
    files: () =>
      [...dropped(), ...droppedIfAlone()].flatMap(({ files = [] }) => files.map((name) => join(repository.root, name))),
    taken,
    refs: () => dropped().flatMap(({ ref }) => ref ?? []),
  });
  record(git, drop);
}

const holdsWork = (version: UncommittedFile["staged"]): boolean => version !== undefined && version.kind !== "gone";

const droppedFile = (name: string, { isOnlyCopy }: UncommittedFile, isWork = true): Dropped => ({
  name,
  files: [name],
  isLost: isOnlyCopy && isWork,
});

interface Reverting {
  readonly staged?: boolean;
  /** The command resolves conflicts, as with `--ours`, so conflicted files are no loss. */
  readonly resolves?: boolean;
  readonly taken?: () => string[];
}

/** Puts tracked files back to what the index holds, or with `staged`, to a commit. */
export function revertFiles(
  git: InCheckout,
  spec: Pathspec,
  { staged = false, resolves = false, taken }: Reverting = {},
): void {
  const { host } = git.world;
  const { repository } = git.checkout;
  const drop = (tree: WorkTree): Dropped[] =>
    tree.matching(spec).flatMap(([path, file]) => {
      if (file.untracked || (resolves && file.unmerged)) return [];
      const [onDisk, inIndex] = [holdsWork(file.unstaged), staged && holdsWork(file.staged)];
      file.unstaged = undefined;
      if (staged || !file.staged) tree.files.delete(path);
      // A submodule is listed when it stands at another commit, which stays in its own history.
      if ((!onDisk && !inIndex) || host.stat(join(tree.root, path))?.kind === "folder") return [];
      const isRemade = (): boolean =>
        Boolean(host.stat(join(tree.root, path))?.size) && !isUnsavedWork(host, repository, path, "changed");
      return droppedFile(path, file, !isRemade());
    });
  discard(git, drop, spec, false, taken);
}

function droppedUntracked(
  { world: { host } }: InCheckout,
  tree: WorkTree,
  path: string,
  file: UncommittedFile,
): Dropped[] {
  const { repository } = tree.checkout;
  const gitStatus = tree.isIgnored(path, file) ? "ignored" : "untracked";
  if (isInDisposableFolder(host, repository, path)) return [];
  // The content may have been moved here by this call.
  const source = file.unstaged?.kind === "host" ? file.unstaged.path : join(tree.root, path);
  const names = [...contentsOf(host, source.replace(/\/$/, ""))].map((each) => relative(tree.root, each));
  return names.map((name) => droppedFile(name, file, isUnsavedWork(host, repository, name, gitStatus)));
}

/** Removes untracked files. `chooses` is told whether each is ignored. */
export function dropUntracked(
  git: InCheckout,
  spec: Pathspec,
  chooses: (path: string, ignored: boolean) => boolean,
  { ignored = false, repositories = false } = {},
): void {
  const drop = (tree: WorkTree): Dropped[] =>
    tree.matching(spec).flatMap(([path, file]) => {
      const isIgnored = tree.isIgnored(path, file);
      // An untracked folder that git lists as a whole is another repository.
      const isRepository = path.endsWith("/") && !isIgnored;
      if (!file.untracked || !chooses(path, isIgnored) || (isRepository && !repositories)) return [];
      tree.files.delete(path);
      const whole = isRepository ? destruction(git, join(tree.root, path.slice(0, -1))) : undefined;
      const files = [...(whole?.files() ?? [])].map((each) => relative(tree.root, each));
      if (whole) return { name: path, isLost: whole.lost().length > 0, files };
      return droppedUntracked(git, tree, path, file);
    });
  discard(git, drop, spec, ignored);
}

/** Everything uncommitted that `spec` covers goes, tracked or not. Unless `forced`, git takes only what it ignores. */
export function dropAll(git: InCheckout, spec: Pathspec, forced = true): void {
  const drop = (tree: WorkTree): Dropped[] =>
    tree.matching(spec).flatMap(([path, file]) => {
      if (!holdsWork(file.unstaged ?? file.staged) || !(forced || tree.isIgnored(path, file))) return [];
      if (!file.untracked) return droppedFile(path, file);
      // What a worktree or a submodule ignores is set up again with it.
      const isIgnored = tree.isIgnored(path, file);
      return droppedUntracked(git, tree, path, file).map((one) => (isIgnored ? { ...one, isLost: false } : one));
    });
  discard(git, drop, undefined, true);
}
