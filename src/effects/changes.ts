import { committedText, records, STATUS } from "../host/git-facts.ts";
import { type FileContent, type Host, MAX_FILE_BYTES } from "../host/host.ts";
import { lazy, memoize } from "../host/lazy.ts";
import { basename, join, relative } from "../host/paths.ts";
import { BULKY } from "./below.ts";
import { Disk } from "./disk.ts";
import type { BareEffect } from "./effect.ts";
import { flow } from "./flow.ts";

/** One file that is made, changed or deleted. Each version is read only when a rule asks, and may be asked for twice. */
export interface FileChange {
  /** Absolute. */
  readonly path: string;
  before(): FileContent;
  /** In `HEAD`. */
  committed(): FileContent;
  /** Before a call has run, the parts that cannot be known are holes (see `unknown.ts`). */
  after(): FileContent;
}

/** The files that one call, commit or branch changes. */
export interface Changes {
  /** The project as the change leaves it. */
  readonly disk: Pick<Disk, "text" | "kind" | "list">;
  of(path: string): FileChange | undefined;
  all(): readonly FileChange[];
  /** Other files that differ from `HEAD`. An agent often moves code in two calls, and this holds the first half. */
  earlier(): readonly FileChange[];
}

export const MISSING: FileContent = { problem: "missing" };
export const UNKNOWN: FileContent = { problem: "unknown" };
export const exists = (content: FileContent): boolean => "text" in content || content.problem !== "missing";

/** After this many questions, one listing of `HEAD` is cheaper than a git process for each file that is not in it. */
const FEW_QUESTIONS = 3;

/** Reads files as `HEAD` has them. */
export function headReader(host: Host): (path: string) => FileContent {
  const listing = memoize((root: string) => {
    return new Set(records(host.repository(root)?.git(["ls-tree", "-r", "-z", "--name-only", "HEAD"])));
  });
  let asked = 0;
  return memoize((path: string): FileContent => {
    const repository = host.repository(path);
    if (!repository) return UNKNOWN;
    if (++asked > FEW_QUESTIONS && !listing(repository.root).has(relative(repository.root, path))) return MISSING;
    const text = committedText(repository, path);
    return text === undefined ? MISSING : text.length > MAX_FILE_BYTES ? { problem: "too-large" } : { text };
  });
}

/** What the work tree around `folder` has not committed, as changes that are already made. */
function uncommitted(host: Host, folder: string): FileChange[] {
  const repository = host.repository(folder);
  const head = headReader(host);
  return (records(repository?.git(STATUS.untracked)) ?? []).map((record) => {
    const path = join(repository?.root ?? folder, record.slice(3));
    const now = lazy(() => host.read(path));
    return { path, before: now, after: now, committed: () => head(path) };
  });
}

/** Changes whose files are already known: those of a commit, of a branch, or of a call that has run. */
export function listedChanges(host: Host, files: readonly FileChange[], earlier = (): FileChange[] => []): Changes {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const disk = lazy(() => {
    const laid = new Disk(host);
    for (const file of files) {
      const after = file.after();
      if ("text" in after) laid.set(file.path, { kind: "file", content: flow(after.text) });
      else if (!exists(after)) laid.set(file.path, { kind: "gone" });
    }
    return laid;
  });
  return {
    get disk() {
      return disk();
    },
    of: (path) => byPath.get(path),
    all: () => files,
    earlier: lazy(() => earlier().filter(({ path }) => !byPath.has(path))),
  };
}

/** The net result of a call that is being followed on `disk`. Ask only once the whole call has been followed. */
export function plannedChanges(host: Host, cwd: string, disk: Disk, effects: Iterable<BareEffect>): Changes {
  const head = headReader(host);
  const planned = memoize((path: string): FileChange => {
    const after = (): FileContent => {
      const entry = disk.at(path);
      if (entry.kind === "file") return { text: entry.content.text() };
      if (entry.kind === "host") return entry.path === path ? UNKNOWN : host.read(entry.path);
      return entry.kind === "gone" ? MISSING : UNKNOWN;
    };
    return { path, before: lazy(() => host.read(path)), committed: () => head(path), after: lazy(after) };
  });
  const all = lazy(() => {
    const paths = new Set<string>();
    const collect = (path: string): boolean => !path.endsWith("/") && !paths.add(path);
    for (const effect of effects) {
      if (effect.kind === "write" || effect.kind === "delete")
        effect.find(collect, (folder) => !BULKY.test(basename(folder)));
    }
    return [...paths].map(planned);
  });
  return {
    disk,
    of: planned,
    all,
    earlier: lazy(() => uncommitted(host, cwd).filter(({ path }) => disk.isUntouched(path))),
  };
}
