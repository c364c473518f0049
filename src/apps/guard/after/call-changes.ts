// Which files a call changed, leaving out what a person or git changed around it.
import { records } from "../../../host/git-facts.ts";
import type { Host, Repository } from "../../../host/host.ts";
import { ancestors, basename, join } from "../../../host/paths.ts";
import type { CallStart } from "./before-call.ts";
import { holdsAgain, statusOf, type Version } from "./versions.ts";
import { mergeMarks, movesSince, statusIn } from "./work-tree.ts";

export interface CallChanges {
  /** The commit that the call built on, before any that it made itself. */
  readonly base: string;
  readonly files: readonly { readonly name: string; readonly before: Version }[];
  /** Files that differed from `HEAD` before the call. */
  readonly earlier: readonly string[];
  readonly ignored: readonly string[];
}

const committedSince = (repository: Repository, commit: string): string[] =>
  records(repository.git(["diff-tree", "-r", "-z", "--name-only", "--no-renames", commit, "HEAD"])) ?? [];

/** When the file last changed in any way. For a deleted one, when its folder did. */
function lastChange(path: string): number {
  for (const each of ancestors(path)) {
    const info = statusOf(each);
    if (info) return Number(info.ctimeMs);
  }
  return 0;
}

/** `began`: the call ran no earlier than this, in milliseconds since 1970. */
export function changesOfCall(host: Host, conversation: string, start: CallStart, began: number): CallChanges {
  const { root } = start;
  const repository = host.repository(root);
  const { beforeCommits, byOtherMeans } = movesSince(host, repository, start.reflog);
  const status = repository && start.head !== undefined ? statusIn(repository) : undefined;
  const base = beforeCommits ?? status?.head ?? "HEAD";
  const noted = new Map(start.files);
  const nothing = { base, files: [], earlier: [], ignored: [] };
  // During a merge, the other side's lines cannot be told from the call's own.
  if (mergeMarks(host, repository).some((mark) => !start.merges.includes(mark))) return nothing;
  if (start.head !== undefined && !status) return nothing;

  const isOnOtherCommit = byOtherMeans || (status !== undefined && !beforeCommits && status.head !== start.head);
  const committed = repository && status && beforeCommits ? committedSince(repository, beforeCommits) : [];
  const exists = (name: string): boolean => statusOf(join(root, name)) !== undefined;
  // A noted file that git no longer lists matches `HEAD` again, unless it was deleted.
  const stillNoted = status
    ? [...status.ignored, ...[...noted.keys()].filter((name) => !exists(name))]
    : [...noted.keys()];
  const names = new Set([
    ...(status?.uncommitted ?? []),
    ...committed,
    ...stillNoted.filter((name) => noted.has(name)),
  ]);
  const gone = new Set([...names].filter((name) => !exists(name)).map((name) => basename(name)));

  const files = [...names].flatMap((name) => {
    const [path, before] = [join(root, name), noted.get(name)];
    if (before && holdsAgain(conversation, path, before)) return [];
    // Git carries uncommitted work over to the other commit, and a reset makes old deletions look new.
    if (isOnOtherCommit && (before || !exists(name))) return [];
    // Git may list an old file anew, as when it is no longer ignored. A file in a folder that was moved looks old too.
    const isOld = lastChange(path) < began && !(exists(name) && gone.has(basename(name)));
    return isOld || statusOf(path)?.isDirectory()
      ? []
      : { name, before: before ?? { kind: "commit" as const, id: base } };
  });
  return {
    base,
    files,
    earlier: status?.uncommitted.filter((name) => noted.has(name)) ?? [],
    ignored: status?.ignored ?? [],
  };
}
