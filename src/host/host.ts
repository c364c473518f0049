import { decoded, type FileText } from "./text.ts";

export type EntryKind = "file" | "folder" | "link" | "other";

export interface FileInfo {
  readonly kind: Exclude<EntryKind, "link">;
  readonly size: number;
  readonly executable: boolean;
  /** Milliseconds since 1970, where the host knows. */
  readonly modified?: number;
}

export interface FolderEntry {
  readonly name: string;
  readonly kind: EntryKind;
}

/** `unknown`: the file exists, but this host does not hold its content. */
export type ReadProblem = "missing" | "not-a-file" | "unreadable" | "too-large" | "unknown";
export type FileContent = FileText | { readonly problem: ReadProblem };

/** Four times what any client loads. */
export const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** The subcommands that the pure layers may use. They are used only to read. */
type GitQuestion =
  | "blame"
  | "cat-file"
  | "check-ignore"
  | "config"
  | "diff"
  | "diff-tree"
  | "for-each-ref"
  | "grep"
  | "log"
  | "ls-files"
  | "ls-tree"
  | "merge-base"
  | "rev-list"
  | "rev-parse"
  | "status";

export interface Repository {
  /** The top of this work tree. */
  readonly root: string;
  readonly gitDir: string;
  /** Differs from `gitDir` in a linked worktree. */
  readonly commonDir: string;
  /** Tracked files, and untracked ones that are not ignored, relative to `root`. Undefined when unknown. */
  files(): readonly string[] | undefined;
  /**
   * What git prints, run in `root` and remembered. Undefined when git fails or this host cannot know.
   * A `slow` question may throw `AnswerPending`, which the caller must let through.
   */
  git(args: readonly [GitQuestion, ...string[]], input?: string, pace?: "slow"): string | undefined;
}

/** Git is working on a slow question in the background. The app does other work, and runs the caller again later. */
export class AnswerPending extends Error {
  readonly arrival: Promise<unknown>;

  constructor(arrival: Promise<unknown>) {
    super("git has not answered yet");
    this.arrival = arrival;
  }
}

/**
 * The engine's only access to files, git and the environment. Paths are absolute, and in one form on every system
 * (windows-paths.ts). No method throws, except as `Repository.git` says.
 */
export interface Host {
  /** Undefined for Linux and its like. These two take names that differ only in letter case for the same file. */
  readonly system?: "windows" | "macos";
  /** The shell that agents use where they do not bring their own. Undefined for a Unix shell. */
  readonly shell?: "powershell";
  /** Undefined when only a repository is in view. */
  readonly home: string | undefined;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Follows links: undefined for a missing file, and for a broken or looping link. */
  stat(path: string): FileInfo | undefined;
  /** The text of a symbolic link; undefined for anything else. */
  linkTarget(path: string): string | undefined;
  /** With links followed, and each name spelled as the disk spells it. */
  realPath(path: string): string | undefined;
  read(path: string): FileContent;
  /** Sorted by name. Empty for what is not a readable folder. */
  list(folder: string): readonly FolderEntry[];
  /** The names in a zip or tar archive; a folder's ends in `/`. Undefined when this host cannot tell. */
  members?(archive: string): readonly string[] | undefined;
  /** Undefined when `work` ran out of time. Absent where nothing can interrupt it, as in a browser. */
  withinTime?<T>(milliseconds: number, work: () => T): T | undefined;
  /** The work tree that holds `path`. */
  repository(path: string): Repository | undefined;
}

export function readText(host: Host, path: string): string | undefined {
  const content = host.read(path);
  return "text" in content ? content.text : undefined;
}

/** For a file that other programs than the clients read. See `decoded`. */
export function readDecoded(host: Host, path: string): string | undefined {
  const content = host.read(path);
  return "text" in content ? decoded(content) : undefined;
}

export const isFile = (host: Host, path: string): boolean => host.stat(path)?.kind === "file";
export const isFolder = (host: Host, path: string): boolean => host.stat(path)?.kind === "folder";
