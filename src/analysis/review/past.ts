import { type Host, type Repository, readText } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { join, relative } from "../../host/paths.ts";

/** When and where a call was made, and what its transcript says of the files. */
export interface Moment {
  readonly time: number;
  /** The branch that the client saw in the work tree of `folder`, and when. */
  readonly seen?: { readonly folder: string; readonly branch: string; readonly time: number };
  /** What these files held just before the call, or the parts of them that it replaced. Null for a new file. */
  readonly files?: ReadonlyMap<string, string | null>;
  /** Hides whatever is known only of today. Without it, today's files stand in for those of the time. */
  readonly isStrict?: boolean;
}

interface HeadMove {
  readonly time: number;
  readonly commit: string;
  readonly checkout?: { readonly from: string; readonly to: string };
}

const REFLOG_LINE = /^\w+ (\w+) .*?> (\d+) \S+(?:\tcheckout: moving from (\S+) to (\S+))?/gm;
/** Git's other answers are about today's index and work tree. */
const TIMELESS = new Set(["config", "check-ignore", "for-each-ref"]);

/** The project's files and git, as far as they can be known at an earlier time. */
export class Past {
  readonly host: Host;
  /** Whether an answer since the last `visit` could differ at another time. */
  dependsOnTime = false;
  private moment: Moment = { time: 0 };
  private readonly today: Host;
  /** By the path of their `HEAD` file. */
  private readonly repositories = new Map<string, Repository>();

  private readonly reflog = memoize(({ gitDir }: Repository): HeadMove[] =>
    Array.from(
      (readText(this.today, join(gitDir, "logs/HEAD")) ?? "").matchAll(REFLOG_LINE),
      ([, commit = "", seconds, from, to]) => ({
        commit,
        time: Number(seconds) * 1000,
        checkout: from && to ? { from, to } : undefined,
      }),
    ),
  );

  /** Newest first. It answers for the time before the reflog begins, as in a fresh clone. */
  private readonly history = memoize((repository: Repository): HeadMove[] =>
    Array.from(
      (repository.git(["rev-list", "--first-parent", "--timestamp", "HEAD"]) ?? "").matchAll(/^(\d+) (\w+)/gm),
      ([, seconds, commit = ""]) => ({ commit, time: Number(seconds) * 1000 }),
    ),
  );

  constructor(today: Host) {
    this.today = today;
    const earlier = memoize((repository: Repository): Repository => {
      this.repositories.set(join(repository.gitDir, "HEAD"), repository);
      return { ...repository, git: (args, input) => this.git(repository, args, input) };
    });
    this.host = {
      ...today,
      // The agent's variables are not ours.
      env: { HOME: today.env.HOME, TMPDIR: today.env.TMPDIR },
      stat: (path) => {
        const text = this.textOf(path);
        if (text === undefined) return today.stat(path);
        if (text === null) return undefined;
        return { kind: "file", size: text.length, executable: today.stat(path)?.executable ?? false };
      },
      read: (path) => {
        const text = path.endsWith("/HEAD") ? this.headFile(path) : this.textOf(path);
        if (text === undefined) return today.read(path);
        return text === null ? { problem: "missing" } : { text };
      },
      list: (folder) => {
        const entries = today.list(folder);
        return this.moment.isStrict ? entries.filter(({ name }) => this.textOf(join(folder, name)) !== null) : entries;
      },
      repository(path) {
        const repository = today.repository(path);
        return repository && earlier(repository);
      },
    };
  }

  /** `host` shows this moment until the next visit. */
  visit(moment: Moment): void {
    this.moment = moment;
    this.dependsOnTime = false;
  }

  /** What a file held at `time`: today's text if it is older, else git's. Null if git lacked it; undefined if unknown. */
  textAt(path: string, time: number): string | null | undefined {
    if ((this.today.stat(path)?.modified ?? Infinity) <= time) return readText(this.today, path);
    const repository = this.today.repository(path);
    const commit = repository && this.commitAt(repository, time);
    return commit && (repository.git(["cat-file", "blob", `${commit}:${relative(repository.root, path)}`]) ?? null);
  }

  /** Undefined where today's file answers. */
  private textOf(path: string): string | null | undefined {
    const { files, isStrict, time } = this.moment;
    if (files?.has(path)) return files.get(path);
    const info = isStrict && !path.includes("/.git/") && !path.endsWith("/.git") ? this.today.stat(path) : undefined;
    return info?.kind === "file" && (info.modified ?? 0) > time ? (this.textAt(path, time) ?? null) : undefined;
  }

  private commitAt(repository: Repository, time: number): string | undefined {
    const isEarlier = (move: HeadMove): boolean => move.time <= time;
    return (this.reflog(repository).findLast(isEarlier) ?? this.history(repository).find(isEarlier))?.commit;
  }

  private branchIn(repository: Repository): string | undefined {
    const { seen, time } = this.moment;
    const moves = this.reflog(repository);
    const last = moves.findLast((move) => move.checkout && move.time <= time);
    const isSeenHere = seen && this.today.repository(seen.folder) === repository;
    if (isSeenHere && (!last || last.time <= seen.time)) return seen.branch;
    if (last || (moves[0]?.time ?? Infinity) > time) return last?.checkout?.to;
    const today = readText(this.today, join(repository.gitDir, "HEAD"))?.replace(/^ref: refs\/heads\//, "");
    return moves.find((move) => move.checkout)?.checkout?.from ?? today?.trim();
  }

  private headFile(path: string): string | undefined {
    const repository = this.repositories.get(path);
    if (!repository) return this.textOf(path) ?? undefined;
    this.dependsOnTime = true;
    const branch = this.branchIn(repository);
    if (branch === undefined) return this.moment.isStrict ? "" : undefined;
    return branch === "HEAD" || /^[\da-f]{40}$/.test(branch) ? "" : `ref: refs/heads/${branch}\n`;
  }

  private git(repository: Repository, [question, ...args]: Parameters<Repository["git"]>[0], input?: string) {
    if (TIMELESS.has(question)) return repository.git([question, ...args], input);
    this.dependsOnTime = true;
    const at = args.findIndex((arg) => /^HEAD(:|$)/.test(arg));
    if ((question !== "ls-tree" && question !== "cat-file") || at === -1) return undefined;
    const { files, isStrict, time } = this.moment;
    const name = args[at]?.slice("HEAD:".length) ?? "";
    // Of an edited file we may know only the replaced part, which must not be compared with a whole version.
    const recorded = files?.get(join(repository.root, name));
    if (recorded !== undefined) return recorded ?? undefined;
    const commit = this.commitAt(repository, time) ?? (isStrict ? undefined : "HEAD");
    if (commit === undefined) return question === "ls-tree" ? "" : undefined;
    return repository.git([question, ...args.with(at, name ? `${commit}:${name}` : commit)]);
  }
}
