import { isShallow } from "./git-facts.ts";
import type { Host, Repository } from "./host.ts";
import { dirname } from "./paths.ts";

/** The last commit that took a file, or something in a folder, away. */
export interface Removal {
  readonly commit: string;
  /** As `2026-01-31`. */
  readonly date: string;
  /** Where that commit put it. It may have moved again since. */
  readonly movedTo?: string;
}

export interface History {
  readonly removals: ReadonlyMap<string, Removal>;
  /** False in a shallow clone, or when git could not answer: a path with no removal may still have existed. */
  readonly complete: boolean;
}

interface Deletion {
  readonly commit: string;
  readonly date: string;
  readonly files: string[];
}

/** Bounds the comparison of contents in one commit. Past it, git still pairs files of equal content or name. */
const RENAME_LIMIT = 200;

/** Pathspecs keep git from opening unrelated trees, which is most of the cost of a long history. */
function lastDeletions(repository: Repository, paths: ReadonlySet<string>): Map<string, Deletion> | undefined {
  const log = repository.git(
    [
      "log",
      "--stdin",
      "--full-history",
      "--no-renames",
      "--no-follow",
      "--diff-filter=D",
      "--name-only",
      "-z",
      "--format=%x01%H %cs",
    ],
    ["HEAD", "--", ...Array.from(paths, (path) => `:(literal)${path}`), ""].join("\n"),
  );
  if (log === undefined) return undefined;
  const deletions = new Map<string, Deletion>();
  for (const entry of log.split("\x01").slice(1)) {
    const [header = "", ...files] = entry.split(/\0\n?/).filter(Boolean);
    const [commit = "", date = ""] = header.split(" ");
    for (const file of files) {
      for (let path = file; path !== "."; path = dirname(path)) {
        if (!paths.has(path)) continue;
        if (!deletions.has(path)) deletions.set(path, { commit, date, files: [] });
        if (deletions.get(path)?.commit === commit) deletions.get(path)?.files.push(file);
      }
    }
  }
  return deletions;
}

/** New names by `commit` and old name, for these commits alone. */
function renamesIn(repository: Repository, commits: ReadonlySet<string>): Map<string, string> {
  const renames = new Map<string, string>();
  if (commits.size === 0) return renames;
  const listed = repository.git(
    ["diff-tree", "--stdin", "-r", "-z", "-M", `-l${RENAME_LIMIT}`, "--diff-filter=R", "--name-status"],
    `${[...commits].join("\n")}\n`,
  );
  const fields = listed?.split("\0") ?? [];
  for (let at = 0, commit = ""; at < fields.length; at++) {
    const field = fields[at] ?? "";
    if (field.startsWith("R")) renames.set(`${commit} ${fields[++at]}`, fields[++at] ?? "");
    else commit = field;
  }
  return renames;
}

/** A folder has moved when most of its files kept their places under one new folder. */
function destination(path: string, { commit, files }: Deletion, renames: Map<string, string>): string | undefined {
  const votes = new Map<string, number>();
  for (const file of files) {
    const below = file.slice(path.length);
    const renamed = renames.get(`${commit} ${file}`);
    if (!renamed?.endsWith(below)) continue;
    const target = renamed.slice(0, renamed.length - below.length);
    votes.set(target, (votes.get(target) ?? 0) + 1);
  }
  return [...votes].find(([, count]) => count * 2 > files.length)?.[0];
}

/** What became of `paths` (files or folders, from the root). Starts git twice at most, and not at all for no paths. */
export function historyOf(host: Host, repository: Repository, paths: Iterable<string>): History {
  const asked = new Set(paths);
  const deletions = asked.size === 0 ? new Map<string, Deletion>() : lastDeletions(repository, asked);
  if (!deletions) return { removals: new Map(), complete: false };
  const renames = renamesIn(repository, new Set(Array.from(deletions.values(), ({ commit }) => commit)));
  const removals = new Map<string, Removal>();
  for (const [path, deletion] of deletions) {
    const movedTo = destination(path, deletion, renames);
    removals.set(path, { commit: deletion.commit.slice(0, 7), date: deletion.date, movedTo });
  }
  return { removals, complete: !isShallow(host, repository) };
}
