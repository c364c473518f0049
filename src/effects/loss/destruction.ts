import type { Host, Repository } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { basename, dirname, isInside, relative } from "../../host/paths.ts";
import { childOf, SearchBudget } from "../below.ts";
import type { Context } from "../context.ts";
import type { Destruction } from "../effect.ts";
import { checkoutAt } from "../git/checkout.ts";
import { type Change, deferredWorkTree, type WorkTree } from "../git/work-tree.ts";
import { hasCopy, hasIdenticalSibling, survives } from "./survivors.ts";
import {
  type GitStatus,
  gitStatusOf,
  hasUnpushedCommits,
  isDisposableFolder,
  isInDisposableFolder,
  isUnsavedWork,
} from "./unsaved.ts";
import { isToolFolder } from "./worth.ts";

export interface Destroying {
  /** Which of the files are affected, and which folders are entered. */
  keeps?(path: string): boolean;
  enters?(folder: string): boolean;
  /** Whether an affected file's content is really lost. Called only for files that hold unsaved work. */
  loses?(path: string, gitStatus: GitStatus): boolean;
  /** The files are moved, so `undo` needs a copy only of those that do not survive the call. */
  readonly isMoved?: boolean;
}

const MAX_COMPARED = 50;

/** The entries of `.git` that a repository needs. Lock files and the state of a merge can safely be deleted. */
const NEEDED_BY_GIT =
  /^(HEAD|index|config|packed-refs|reftable|objects|logs|modules|worktrees|lfs(?!\/tmp)|refs(?!\/(remotes|original|bisect)))(\/|$)/;

function isNeededByGit(host: Host, { commonDir }: Repository, path: string): boolean {
  const name = relative(commonDir, path);
  const info = host.stat(path);
  const isEmptyFile = info?.kind === "file" && info.size === 0;
  return NEEDED_BY_GIT.test(name) && !/\.lock$|\/tmp_\w+$/.test(name) && info !== undefined && !isEmptyFile;
}

/** Every file, link and folder at or below `top`, but for folders that only tools fill. */
export function* contentsOf(host: Host, top: string, { keeps, enters }: Destroying = {}): Generator<string> {
  const isDisposable = (folder: string): boolean => {
    const repository = host.repository(dirname(folder));
    if (!repository) return isToolFolder(basename(folder));
    const name = relative(repository.root, folder);
    return !isInside(repository.commonDir, folder) && isDisposableFolder(host, repository, name);
  };
  if (host.linkTarget(top) !== undefined || host.stat(top)?.kind === "file") {
    if (keeps?.(top) ?? true) yield top;
    return;
  }
  const budget = new SearchBudget();
  const folders = host.stat(top)?.kind === "folder" && !isDisposable(top) ? [top] : [];
  for (const folder of folders) {
    if (!keeps) yield folder;
    for (const { name, kind } of budget.list("", () => host.list(folder))) {
      const path = childOf(folder, name);
      if (kind === "folder" && !isDisposable(path) && (enters?.(path) ?? true)) folders.push(path);
      else if ((kind === "file" || kind === "link") && (keeps?.(path) ?? true)) yield path;
    }
  }
}

/** Trees by the last git command before them, so that a thousand removals replay the call only once. */
const treesAfter = new WeakMap<Change, () => WorkTree>();

/** The work tree after the call's git commands so far, if it has run any. */
function treeAfterGit(context: Context, path: string): (() => WorkTree) | undefined {
  const checkout = checkoutAt(context.world, path);
  const last = context.world.history.findLast((change) => "checkout" in change && change.checkout === checkout);
  if (!checkout || !last) return undefined;
  if (!treesAfter.has(last)) treesAfter.set(last, lazy(deferredWorkTree(context, checkout)));
  return treesAfter.get(last);
}

function gitStatusNow(repository: Repository, name: string, tree: WorkTree | undefined): GitStatus | undefined {
  const before = gitStatusOf(repository, name);
  if (tree?.root !== repository.root || before === undefined || before === "ignored") return before;
  const file = tree.files.get(name);
  return !file?.isOnlyCopy || !file.unstaged ? "saved" : file.untracked ? "untracked" : "changed";
}

/** What removing or replacing the real path `top` takes from the host. Ask only once the whole call has been followed. */
export function destruction(context: Context, top: string, how: Destroying = {}): Destruction | undefined {
  const { world } = context;
  const { host } = world;
  if (!host.stat(top) && host.linkTarget(top) === undefined) return undefined;
  const tree = treeAfterGit(context, top);

  function losesHistory(repository: Repository): boolean {
    const isOwn = repository.commonDir === host.repository(world.start)?.commonDir;
    return isOwn || (!survives(world, repository.commonDir) && hasUnpushedCommits(repository));
  }

  function isLost(path: string): boolean {
    const repository = host.repository(dirname(path));
    if (!repository) return false;
    if (isInside(repository.commonDir, path))
      return (path === repository.commonDir || isNeededByGit(host, repository, path)) && losesHistory(repository);
    const name = relative(repository.root, path);
    const gitStatus = holdsNoWork(host, path) ? undefined : gitStatusNow(repository, name, tree?.());
    return (
      gitStatus !== undefined &&
      isUnsavedWork(host, repository, name, gitStatus) &&
      !survives(world, path) &&
      (how.loses?.(path, gitStatus) ?? true) &&
      !(path === top && changesFewFiles() && hasIdenticalSibling(world, path))
    );
  }

  // Looking through a folder for each of many files would take quadratic time.
  const changesFewFiles = (): boolean => world.history.length < MAX_COMPARED;
  const isInOutputFolder = lazy(() => {
    const repository = host.repository(dirname(top));
    if (!repository || isInside(repository.commonDir, top)) return false;
    return isInDisposableFolder(host, repository, relative(repository.root, top));
  });
  const lost = lazy((): string[] => {
    const repository = host.repository(host.linkTarget(top) === undefined ? top : dirname(top));
    if (!repository) return [];
    const { commonDir } = repository;
    if (!how.keeps && isInside(commonDir, top)) return isLost(top) ? [top] : [];
    if (hasCopy(world, top) || isInOutputFolder()) return [];
    if (!how.keeps && isInside(top, commonDir) && isLost(commonDir)) return [commonDir];
    const all = [...contentsOf(host, top, how)].filter(isLost);
    const wholeHistories = all.filter((path) => basename(path) === ".git");
    return all.filter((path) => !wholeHistories.some((folder) => path.startsWith(`${folder}/`)));
  });
  return {
    lost,
    files() {
      if (how.isMoved)
        return hasCopy(world, top) ? [] : [...contentsOf(host, top)].filter((path) => !hasCopy(world, path));
      return isInOutputFolder() ? [] : contentsOf(host, top, how);
    },
  };
}

/** Empty files, folders and links hold no text, and a log can go, so git need not be asked about them. */
function holdsNoWork(host: Host, path: string): boolean {
  const info = host.stat(path);
  return info?.kind !== "file" || info.size === 0 || path.endsWith(".log");
}
