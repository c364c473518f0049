import type { Repository } from "./host.ts";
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
  /** Earlier commits also removed this path, or something in it. */
  readonly repeated: boolean;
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

/** Git compares every pathspec with every entry of a tree, so past this many they cost more than they save. */
const MAX_PATHSPECS = 60;

/** Keeps git from opening unrelated trees. Many paths are cut down to the folders that hold them, or to none. */
function pathspecs(paths: readonly string[], depth = 8): string[] {
  const cut = new Set(paths.map((path) => path.split("/", depth).join("/")));
  // A leading colon would be read as pathspec magic.
  if (cut.size <= MAX_PATHSPECS) return [...cut].filter((path) => path !== "" && !path.startsWith(":"));
  return pathspecs([...cut], depth - 1);
}

function lastDeletions(repository: Repository, paths: ReadonlySet<string>): Map<string, Deletion> {
  const log = repository.git([
    "log",
    "--full-history",
    "--no-renames",
    "--no-follow",
    "--diff-filter=D",
    "--name-only",
    "-z",
    "--format=%x01%H %cs",
    "--",
    ...pathspecs([...paths]),
  ]);
  const deletions = new Map<string, Deletion>();
  for (const entry of log?.split("\x01").slice(1) ?? []) {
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
  return deletions;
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
function removalOf(path: string, { commit, date, files, repeated }: Deletion, renames: Map<string, Rename>): Removal {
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
    : moved === files.length && !repeated;
  return { commit: commit.slice(0, 7), date, movedTo, movedWhole, repeated };
}

/**
 * What became of `paths` (files or folders, from the root). Starts git twice at most, and not at all for no paths.
 * A path that is left out may still have existed, before the start of a shallow clone.
 */
export function removalsOf(repository: Repository, paths: Iterable<string>): ReadonlyMap<string, Removal> {
  const asked = new Set(paths);
  const removals = new Map<string, Removal>();
  if (asked.size === 0) return removals;
  const deletions = lastDeletions(repository, asked);
  const renames = renamesIn(repository, new Set(Array.from(deletions.values(), ({ commit }) => commit)));
  for (const [path, deletion] of deletions) removals.set(path, removalOf(path, deletion, renames));
  return removals;
}

/** A commit that removed lines from a file. */
export interface LineChange extends Pick<Removal, "commit" | "date"> {
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

/** The commits, newest first, that add or remove a line matching `pattern` (a POSIX expression) in one of `files`. */
export function changesMatching(repository: Repository, files: readonly string[], pattern: string): LineChange[] {
  const log = repository.git([
    "log",
    "--no-renames",
    "--no-follow",
    `-G${pattern}`,
    "-p",
    "-U0",
    "--format=%x01%H %cs",
    "--",
    ...files,
  ]);
  return (log ?? "")
    .split("\x01")
    .slice(1)
    .map((entry) => {
      const [header = "", ...lines] = entry.split("\n");
      const marked = (sign: string): string[] =>
        lines.filter((line) => line[0] === sign && line[1] !== sign).map((line) => line.slice(1));
      return { commit: header.slice(0, 7), date: header.slice(-10), removed: marked("-"), added: marked("+") };
    });
}
