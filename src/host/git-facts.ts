import { type Host, type Repository, readText } from "./host.ts";
import { memoize } from "./lazy.ts";
import { dirname, isInside, join, relative, resolve } from "./paths.ts";

/** The records of an answer that git gave with `-z`. */
export const records = (output: string | undefined): string[] | undefined => output?.split("\0").filter(Boolean);

/** Arguments that list the uncommitted files. Each entry lists more than the one before it, and is slower. */
export const STATUS = {
  tracked: ["status", "--porcelain", "-z", "-uno", "--no-renames"],
  untracked: ["status", "--porcelain", "-z", "-uall", "--no-renames"],
  ignored: ["status", "--porcelain", "-z", "-uall", "--no-renames", "--ignored=matching"],
} as const;

/** Undefined on a detached HEAD. Read from the disk, without starting git. */
export function currentBranch(host: Host, repository: Repository): string | undefined {
  return readText(host, join(repository.gitDir, "HEAD"))?.match(/^ref: refs\/heads\/(.+)/)?.[1];
}

export const isShallow = (host: Host, repository: Repository): boolean =>
  host.stat(join(repository.commonDir, "shallow")) !== undefined;

/** Differs from the root in a linked worktree. */
export const mainCheckout = ({ root, gitDir, commonDir }: Repository): string =>
  gitDir === commonDir ? root : dirname(commonDir);

/** The main checkout first, then the linked worktrees. */
export function worktrees(host: Host, repository: Repository): string[] {
  const folder = join(repository.commonDir, "worktrees");
  const linked = host.list(folder).flatMap(({ name }) => {
    const dotGit = readText(host, join(folder, name, "gitdir"))?.trim();
    return dotGit ? dirname(resolve(folder, name, dotGit)) : [];
  });
  return [mainCheckout(repository), ...linked];
}

/** Every value of every key, in git's order. Section and key names are in lower case. */
export const gitConfig: (repository: Repository) => ReadonlyMap<string, readonly string[]> = memoize(
  (repository: Repository) => {
    const config = new Map<string, string[]>();
    const listed = repository.git(["config", "--list", "-z", "--show-scope"]) ?? "";
    for (const [, scope, key = "", value = "true"] of listed.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g)) {
      // The `command` scope holds only our own overrides.
      if (scope !== "command") config.set(key, [...(config.get(key) ?? []), value]);
    }
    return config;
  },
);

/** Files in the index, relative to the root. */
export const trackedFiles: (repository: Repository) => ReadonlySet<string> | undefined = memoize(
  (repository: Repository) => {
    const files = records(repository.git(["ls-files", "-z"]));
    return files && new Set(files);
  },
);

/**
 * Those of `paths` (relative to the root, existing or not) that git ignores. A tracked file is never ignored, so git
 * reads its whole index unless the paths are known to be `untracked`.
 */
export function ignoredAmong(
  repository: Repository,
  paths: readonly string[],
  known?: "untracked",
): ReadonlySet<string> | undefined {
  if (paths.length === 0) return new Set();
  const ignored = records(
    repository.git(["check-ignore", "-z", "--stdin", ...(known ? ["--no-index"] : [])], paths.join("\0")),
  );
  return ignored && new Set(ignored);
}

/** `name` is relative to the root. True also where git cannot tell. */
export const isInHead = (repository: Repository, name: string): boolean =>
  repository.git(["ls-tree", "--name-only", "HEAD", "--", name || "."]) !== "";

/** Whether git ignores the absolute `path`, existing or not. False where git gives no answer. */
export function isIgnoredByGit(repository: Repository | undefined, path: string): boolean {
  const name = repository && isInside(repository.root, path) && relative(repository.root, path);
  return !!name && !!ignoredAmong(repository, [name])?.size;
}

/** What `commit` holds at the absolute path `file`. */
export const committedText = (repository: Repository | undefined, file: string, commit = "HEAD"): string | undefined =>
  repository?.git(["cat-file", "blob", `${commit}:${relative(repository.root, file)}`]);
