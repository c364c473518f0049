import { destinationOf } from "../../../host/destination.ts";
import type { FileInfo, Host, Repository } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { ancestors, isInside, shortPath } from "../../../host/paths.ts";
import type { World } from "../snapshot/world.ts";

/** Something that the engine asked, and the snapshot does not know. */
export interface Gap {
  readonly kind: "existence" | "text" | "listing" | "repository" | "git" | "alias";
  /** A path, git's arguments, or the name of a git alias. */
  readonly subject: string;
}

export interface Watcher {
  readonly host: Host;
  /**
   * Runs `ask`, and tells what it lacked. With `supposed`, each of those gaps is filled the other way: what looked
   * missing is a folder, and what had no answer is empty.
   */
  watch<Result>(ask: () => Result, supposed?: readonly Gap[]): { result: Result; gaps: readonly Gap[] };
}

const FOLDER: FileInfo = { kind: "folder", size: 0, executable: true };
export const gapKey = ({ kind, subject }: Gap): string => `${kind} ${subject}`;

/** `inner` is the world's host, or one that was laid over it. */
export function watching({ snapshot, host: taken, isListed }: World, inner: Host): Watcher {
  let [noted, filled] = [new Map<string, Gap>(), new Set<string>()];
  /** Notes the gap, and says whether it is to be filled. */
  function lacks(kind: Gap["kind"], subject: string): boolean {
    const key = gapKey({ kind, subject });
    noted.set(key, { kind, subject });
    return filled.has(key);
  }
  /** A missing file is known to be missing when the nearest folder above it in the snapshot is listed. */
  const isSettled = memoize((path: string): boolean => {
    const nearest = ancestors(destinationOf(inner, path) ?? path).find((above) => taken.stat(above)) ?? "/";
    return isListed(nearest) || taken.stat(nearest)?.kind !== "folder";
  });
  const watchedGit = memoize(
    (repository: Repository): Repository => ({
      ...repository,
      git: (args, input) => repository.git(args, input) ?? (lacks("git", args.join(" ")) ? "" : undefined),
    }),
  );
  const host: Host = {
    ...inner,
    stat: (path) => inner.stat(path) ?? (!isSettled(path) && lacks("existence", path) ? FOLDER : undefined),
    read(path) {
      const content = inner.read(path);
      if ("text" in content) return content;
      const isUnknown = content.problem === "unknown" || (content.problem === "missing" && !isSettled(path));
      return isUnknown && lacks("text", path) ? { text: "" } : content;
    },
    list(folder) {
      if (!isSettled(folder)) lacks("listing", folder);
      return inner.list(folder);
    },
    repository(path) {
      if (!isSettled(path) && path !== "/tmp" && !isInside(path, snapshot.root)) lacks("repository", path);
      const repository = inner.repository(path);
      return repository && watchedGit(repository);
    },
  };
  return {
    host,
    watch(ask, supposed = []) {
      [noted, filled] = [new Map(), new Set(supposed.map(gapKey))];
      try {
        return { result: ask(), gaps: [...noted.values()] };
      } finally {
        filled = new Set();
      }
    },
  };
}

function describeGap({ kind, subject }: Gap, { snapshot }: World): string {
  const path = shortPath(subject, snapshot.cwd, snapshot.home);
  return {
    existence: `what \`${path}\` is`,
    text: `the text of \`${path}\``,
    listing: `what is in \`${path}\``,
    repository: `what git knows of \`${path}\``,
    alias: `the user's own git aliases, of which \`git ${subject}\` may be one`,
    git: `the answer to \`git ${subject}\``,
  }[kind];
}

export function describeGaps(gaps: readonly Gap[], world: World): string {
  const lacked = gaps.slice(0, 2).map((gap) => describeGap(gap, world));
  return `The snapshot does not hold ${lacked.join(", or ")}.`;
}
