import type { Repository } from "./host.ts";
import { lazy, memoize } from "./lazy.ts";
import { basename, dirname } from "./paths.ts";

/** The last commit that deleted or moved a file, or anything in a folder. */
export interface Removal {
  readonly commit: string;
  /** As `2026-01-31`. */
  readonly date: string;
  /** Where that commit put it. It may have moved again since. */
  readonly movedTo?: string;
  /** A file kept its name or nearly all its content. For a folder, every file that it ever held moved along. */
  readonly movedWhole: boolean;
  /** Earlier commits also removed this path, or something in it. The answer may take a walk of all history. */
  wasRepeated(): boolean;
  /** The file itself, or the files that the commit took from the folder. */
  readonly files: readonly string[];
}

interface Deletion {
  readonly commit: string;
  readonly date: string;
  readonly files: string[];
  repeated: boolean;
}

interface Rename {
  readonly to: string;
  /** In percent. */
  readonly similarity: number;
}

const NEARLY_UNCHANGED = 90;
/** Bounds the comparison of contents in one commit. Past it, git still pairs files of equal content or name. */
const RENAME_LIMIT = 200;

/**
 * Git compares every pathspec with every entry of a tree, so past a few they cost more than they save. Without any, one
 * walk also answers all later questions. But the whole history of a large repository is slow, so there more pay off.
 */
const MOST_PATHSPECS = { usual: 4, large: 60 };
const LARGE_REPOSITORY_FILES = 15_000;

/** Keeps git from opening unrelated trees. Many paths are cut down to the folders that hold them, or to none. */
function foldersHolding(paths: readonly string[], depth = 8): string[] {
  const cut = [...new Set(paths.map((path) => path.split("/", depth).join("/")))];
  return cut.length <= MOST_PATHSPECS.large ? cut : foldersHolding(cut, depth - 1);
}

function pathspecs(repository: Repository, paths: readonly string[]): string[] {
  const isLarge = (repository.files()?.length ?? 0) > LARGE_REPOSITORY_FILES;
  if (!isLarge && paths.length > MOST_PATHSPECS.usual) return [];
  // Git opens every tree for a name that looks like a pattern, such as `[id]`, so the folder above it is given.
  const plain = foldersHolding(paths.map((path) => path.replace(/\/[^/]*[*?[].*/, "")));
  // A leading colon would be read as pathspec magic.
  return plain.filter((path) => path !== "" && !path.startsWith(":"));
}

/** `isWhole` is false if the walk stopped at `mostCommits` that delete something, and so may have left out older ones. */
function lastDeletions(repository: Repository, paths: ReadonlySet<string>, mostCommits?: number) {
  const options = ["--full-history", "--no-renames", "--no-follow", "--diff-filter=D", "--name-only", "-z"];
  const limit = mostCommits ? [`-${mostCommits}`] : [];
  const where = pathspecs(repository, [...paths]);
  const log = repository.git(["log", ...options, ...limit, "--format=%x01%H %cs", "--", ...where], "", "slow");
  const entries = log?.split("\x01").slice(1) ?? [];
  const deletions = new Map<string, Deletion>();
  for (const entry of entries) {
    const [header = "", ...files] = entry.split(/\0\n?/).filter(Boolean);
    const [commit = "", date = ""] = header.split(" ");
    for (const file of files) {
      for (let path = file; path !== "."; path = dirname(path)) {
        if (!paths.has(path)) continue;
        const last = deletions.get(path) ?? { commit, date, files: [], repeated: false };
        deletions.set(path, last);
        if (last.commit === commit) last.files.push(file);
        else last.repeated = true;
      }
    }
  }
  return { deletions, isWhole: entries.length !== mostCommits };
}

/** New names by `commit` and old name, for these commits alone. */
function renamesIn(repository: Repository, commits: ReadonlySet<string>): Map<string, Rename> {
  const renames = new Map<string, Rename>();
  if (commits.size === 0) return renames;
  const listed = repository.git(
    [
      "diff-tree",
      "--stdin",
      "-r",
      "-z",
      "-M",
      "--no-rename-empty",
      `-l${RENAME_LIMIT}`,
      "--diff-filter=R",
      "--name-status",
    ],
    `${[...commits].join("\n")}\n`,
    "slow",
  );
  const fields = listed?.split("\0") ?? [];
  for (let at = 0, commit = ""; at < fields.length; at++) {
    const field = fields[at] ?? "";
    if (field.startsWith("R"))
      renames.set(`${commit} ${fields[++at]}`, { to: fields[++at] ?? "", similarity: Number(field.slice(1)) });
    else commit = field;
  }
  return renames;
}

/** A folder has moved when most of its files kept their places under one new folder. */
function removalOf(
  path: string,
  { commit, date, files }: Deletion,
  renames: Map<string, Rename>,
  wasRepeated: () => boolean,
): Removal {
  const votes = new Map<string, number>();
  for (const file of files) {
    const below = file.slice(path.length);
    const to = renames.get(`${commit} ${file}`)?.to;
    if (!to?.endsWith(below)) continue;
    const target = to.slice(0, to.length - below.length);
    votes.set(target, (votes.get(target) ?? 0) + 1);
  }
  const [movedTo, moved] = [...votes].find(([, count]) => count * 2 > files.length) ?? [];
  const own = renames.get(`${commit} ${path}`);
  const movedWhole = own
    ? own.similarity >= NEARLY_UNCHANGED || basename(own.to) === basename(path)
    : moved === files.length && !wasRepeated();
  return { commit: commit.slice(0, 7), date, movedTo, movedWhole, wasRepeated, files };
}

/**
 * What became of `paths` (files or folders, from the root). Starts git three times at most, and not at all for no paths.
 * A path that is left out may still have existed, before the start of a shallow clone.
 */
export function removalsOf(repository: Repository, paths: Iterable<string>): ReadonlyMap<string, Removal> {
  const asked = new Set(paths);
  const removals = new Map<string, Removal>();
  if (asked.size === 0) return removals;
  // A few paths were mostly removed of late, and git can stop once it has met each.
  const first = lastDeletions(repository, asked, asked.size <= MOST_PATHSPECS.usual ? asked.size : undefined);
  const ever = lazy(() => (first.isWhole ? first : lastDeletions(repository, asked)).deletions);
  const deletions = first.deletions.size === asked.size ? first.deletions : ever();
  const renames = renamesIn(repository, new Set(Array.from(deletions.values(), ({ commit }) => commit)));
  for (const [path, deletion] of deletions) {
    const wasRepeated = (): boolean => deletion.repeated || ever().get(path)?.repeated === true;
    removals.set(path, removalOf(path, deletion, renames, wasRepeated));
  }
  return removals;
}

/** What one commit did to the lines of one file. */
export interface LineChange extends Pick<Removal, "commit" | "date"> {
  readonly file: string;
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

/**
 * The changes to `files`, newest first. With a `pattern` (a POSIX expression), only those that add or remove a line
 * which matches it.
 */
export function lineChanges(repository: Repository, files: readonly string[], pattern?: string): LineChange[] {
  if (files.length === 0) return [];
  const options = ["--no-renames", "--no-follow", "--no-prefix", "-p", "-U0", "--format=%x01%H %cs"];
  const filter = pattern ? `-G${pattern}` : "--diff-filter=AM";
  return changesIn(repository)(repository.git(["log", ...options, filter, "--", ...files], "", "slow") ?? "");
}

/** Remembered, like `listsIn`, since a check runs again after each answer that it waited for. */
const changesIn = memoize((_: Repository) =>
  memoize((log: string): LineChange[] =>
    log
      .split("\x01")
      .slice(1)
      .flatMap((entry) => {
        const [commit = "", date = ""] = entry.split(/[ \n]/, 2);
        const patches = entry.split("\ndiff --git ").slice(1);
        return patches.map((patch) => ({ commit, date, ...linesOf(patch) }));
      }),
  ),
);

function linesOf(patch: string): Omit<LineChange, "commit" | "date"> {
  const lines = patch.slice(patch.indexOf("\n@@")).split("\n");
  const marked = (sign: string): string[] => lines.filter((line) => line[0] === sign).map((line) => line.slice(1));
  // The first line names the file twice.
  return { file: patch.slice(0, patch.indexOf("\n") / 2), removed: marked("-"), added: marked("+") };
}

/** A file that differs between an earlier commit and HEAD. */
export interface ChangedFile {
  readonly path: string;
  readonly change: "added" | "changed" | "deleted";
  /** The object id of its earlier content. */
  readonly blob: string;
}

const CHANGE_SINCE: Readonly<Record<string, ChangedFile["change"]>> = { A: "deleted", D: "added" };

const listsIn = memoize((_: Repository) =>
  memoize((output: string) => {
    const lists = new Map<string, ChangedFile[]>();
    let files: ChangedFile[] = [];
    const fields = output.split("\0");
    for (let at = 0; at < fields.length; at++) {
      const field = fields[at] ?? "";
      if (field.startsWith(":")) {
        // The field is `:MODE MODE BLOB BLOB X`.
        const blob = field.slice(field.indexOf(" ", ":100644 100644 ".length) + 1, -2);
        files.push({ path: fields[++at] ?? "", change: CHANGE_SINCE[field.slice(-1)] ?? "changed", blob });
      } else {
        files = [];
        lists.set(field, files);
      }
    }
    return lists;
  }),
);

/** For each of `commits` (full ids), how the files have changed since. */
export function changesSince(repository: Repository, commits: readonly string[]): ReadonlyMap<string, ChangedFile[]> {
  const head = commits.length > 0 && repository.git(["rev-parse", "HEAD"])?.trim();
  if (!head) return new Map();
  // Git takes HEAD for each commit's parent, and so reports the changes backwards.
  const pairs = commits.map((commit) => `${commit} ${head}\n`).join("");
  return listsIn(repository)(repository.git(["diff-tree", "--stdin", "-r", "-z", "--no-renames"], pairs, "slow") ?? "");
}

/** In bytes. A blob that this clone lacks is left out. */
export function blobSizes(repository: Repository, blobs: readonly string[]): Map<string, number> {
  const listed = blobs.length > 0 ? repository.git(["cat-file", "--batch-check"], blobs.join("\n")) : "";
  return new Map(
    Array.from(listed?.matchAll(/^(\w+) blob (\d+)$/gm) ?? [], ([, blob = "", size]) => [blob, Number(size)]),
  );
}

/** No object has this name, so git's answer to it marks where the one before ends. */
const SEPARATOR = "\x01";

/** The objects named as `commit:path`, each as its type, a line break and its content. Starts git once. */
export function objectsNamed(repository: Repository, names: Iterable<string>): Map<string, string> {
  const asked = [...new Set(names)].filter((name) => !name.includes("\n"));
  const input = asked.map((name) => `${name}\n${SEPARATOR}\n`).join("");
  const answers = (input && repository.git(["cat-file", "--batch=%(objecttype)"], input))?.split(
    `${SEPARATOR} missing\n`,
  );
  return new Map(asked.map((name, index) => [name, answers?.[index] ?? ""]));
}

/** A commit as a message names it. */
export const cited = ({ commit, date }: Pick<Removal, "commit" | "date">): string => `${commit.slice(0, 7)} (${date})`;
