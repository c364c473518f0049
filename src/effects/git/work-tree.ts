import { ignoredAmong, records, STATUS, trackedFiles } from "../../host/git-facts.ts";
import { readText } from "../../host/host.ts";
import { basename, isInside, join, relative } from "../../host/paths.ts";
import { below } from "../below.ts";
import type { Context, World } from "../context.ts";
import type { Entry } from "../disk.ts";
import { linesOf } from "../flow.ts";
import { isKnown } from "../unknown.ts";
import type { Checkout } from "./checkout.ts";
import type { Pathspec } from "./git-call.ts";
import { ignoreRules } from "./ignored.ts";

/** Where a version of a file can be found. */
export type Version = Entry | { readonly kind: "index"; readonly isOnDisk: boolean };

/** A file that differs from HEAD. */
export interface UncommittedFile {
  /** What the index holds, where that differs from HEAD. */
  staged?: Version;
  /** What the disk holds, where that differs from the index. */
  unstaged?: Version;
  untracked: boolean;
  /** A merge left it in conflict. */
  unmerged?: boolean;
  /** Undefined until it is asked. */
  ignored?: boolean;
  /** The content existed before the call, and git has no copy of it. */
  isOnlyCopy: boolean;
}

export type Change =
  | { readonly path: string; readonly entry: Entry }
  | { readonly checkout: Checkout; readonly forces: boolean; apply(tree: WorkTree): void };

export interface Stash {
  readonly name: string;
  /** Undefined for one that was there before the call. */
  readonly files?: ReadonlyMap<string, UncommittedFile>;
  applied?: boolean;
}

type Extent = keyof typeof STATUS;

/** The uncommitted state of a work tree: what git says, and then what the call has done so far. */
export class WorkTree {
  /** By path from the root. */
  readonly files = new Map<string, UncommittedFile>();
  /** Newest first. */
  readonly stashes: Stash[];
  readonly root: string;
  readonly checkout: Checkout;
  known = true;
  /** An ignore file was rewritten with text that is not known. */
  hasUnknownRules = false;
  private readonly world: World;
  private readonly ignoreFiles = new Map<string, Entry>();
  private rules: ((path: string) => boolean) | undefined;

  constructor(world: World, checkout: Checkout, extent: Extent) {
    const { repository, state } = checkout;
    [this.world, this.checkout, this.root] = [world, checkout, repository.root];
    const log = readText(world.host, join(repository.commonDir, "logs/refs/stash")) ?? "";
    this.stashes = linesOf(log).map((_, i) => ({ name: `stash@{${i}}` }));
    if (state === "new") this.addBelow("", undefined);
    if (state === "unknown") this.known = false;
    if (state !== "real") return;
    const listed = records(repository.git(STATUS[extent]));
    this.known = listed !== undefined;
    for (const record of listed ?? []) {
      const [index, disk, path] = [record[0], record[1], record.slice(3)];
      const untracked = index === "?" || index === "!";
      const onDisk: Version = disk === "D" ? { kind: "gone" } : { kind: "host", path: join(this.root, path) };
      const inIndex: Version = index === "D" ? { kind: "gone" } : { kind: "index", isOnDisk: disk === " " };
      const before = this.files.get(path);
      this.files.set(path, {
        staged: untracked || index === " " ? before?.staged : inIndex,
        unstaged: disk === " " ? undefined : onDisk,
        untracked,
        unmerged: /^(U.|.U|AA|DD)/.test(record),
        ignored: index === "!",
        isOnlyCopy: true,
      });
    }
  }

  private addBelow(folder: string, ignored: boolean | undefined, from = join(this.root, folder)): void {
    for (const { path, kind } of below(this.world.host, from, (each) => basename(each) !== ".git")) {
      const name = join(folder, relative(from, path));
      const file = { unstaged: { kind: "host" as const, path }, untracked: true, ignored, isOnlyCopy: true };
      if (kind !== "folder" && !this.files.has(name)) this.files.set(name, file);
    }
  }

  /** Lists the files of the ignored folders that git gave as a whole, where `spec` reaches into them. */
  open(spec: Pathspec): void {
    for (const [path, file] of [...this.files]) {
      if (!path.endsWith("/") || !file.ignored) continue;
      if (spec(path) || !spec.named?.length) this.addBelow(path, true);
      for (const name of spec.named?.filter((each) => each.startsWith(path)) ?? []) {
        const unstaged = { kind: "host" as const, path: join(this.root, name) };
        if (this.world.host.stat(unstaged.path)?.kind === "file") this.files.set(name, { ...file, unstaged });
        else this.addBelow(name, true);
      }
      if (spec(path)) this.files.delete(path);
    }
  }

  matching(spec: Pathspec): [string, UncommittedFile][] {
    return [...this.files].filter(([path]) => spec(path));
  }

  isIgnored(path: string, file: UncommittedFile): boolean {
    if (!file.untracked) return false;
    if (this.ignoreFiles.size === 0 && this.checkout.state === "real") {
      const unasked =
        file.ignored === undefined ? [...this.files].filter(([, each]) => each.ignored === undefined) : [];
      const names = unasked.map(([name]) => name);
      const ignored = ignoredAmong(this.checkout.repository, names);
      for (const [name, each] of unasked) each.ignored = ignored?.has(name) ?? false;
      return file.ignored === true;
    }
    this.rules ??= ignoreRules(this.root, (name) =>
      this.textOf(this.ignoreFiles.get(name) ?? { kind: "host", path: name }),
    );
    return this.rules(path);
  }

  textOf(version: Version): string | undefined {
    if (version.kind === "host") return readText(this.world.host, version.path);
    return version.kind === "file" ? version.content.text() : undefined;
  }

  applyFile(path: string, entry: Entry): void {
    const { host } = this.world;
    const copied = entry.kind === "host" ? this.files.get(relative(this.root, entry.path)) : undefined;
    if (copied) copied.isOnlyCopy = false;
    if (!isInside(this.root, path)) return;
    const name = relative(this.root, path);
    if (basename(name) === ".gitignore" || name === ".git/info/exclude") {
      this.ignoreFiles.set(path, entry);
      this.rules = undefined;
      this.hasUnknownRules ||= entry.kind === "file" && !isKnown(entry.content.text().charAt(0));
    }
    if (/^\.git(\/|$)/.test(name)) return;
    if (entry.kind === "host" && host.stat(entry.path)?.kind === "folder") {
      this.addBelow(name, undefined, entry.path);
      return;
    }
    if (entry.kind === "gone") this.addUnchanged(name);
    const file = this.files.get(name);
    if (entry.kind === "gone" && host.stat(path)?.kind !== "file") {
      for (const [other, each] of this.files) if (other.startsWith(`${name}/`)) this.removeFromDisk(other, each);
    }
    if (file && entry.kind === "gone") this.removeFromDisk(name, file);
    else if (file) file.unstaged = entry;
    else if (entry.kind !== "gone") {
      const tracked = host.stat(path) && !ignoredAmong(this.checkout.repository, [name])?.has(name);
      this.files.set(name, { unstaged: entry, untracked: !tracked, isOnlyCopy: false });
    }
  }

  /** Lists the tracked files at or below `name` that are as committed, so that their deletion can be noted. */
  private addUnchanged(name: string): void {
    const kind = this.checkout.state === "real" && this.world.host.stat(join(this.root, name))?.kind;
    const tracked = (kind && trackedFiles(this.checkout.repository)) || new Set<string>();
    const names = kind === "folder" ? [...tracked].filter((each) => each.startsWith(`${name}/`)) : [name];
    for (const each of names)
      if (tracked.has(each) && !this.files.has(each)) this.files.set(each, { untracked: false, isOnlyCopy: false });
  }

  private removeFromDisk(name: string, file: UncommittedFile): void {
    if (file.untracked) this.files.delete(name);
    else file.unstaged = { kind: "gone" };
  }
}

/** Returns a function that builds the work tree as it is at this point of the call. Git is asked only then. */
export function deferredWorkTree({ world }: Context, checkout: Checkout, extent: Extent = "untracked"): () => WorkTree {
  const { length } = world.history;
  return () => {
    const changes = world.history.slice(0, length);
    const touchesIgnored = changes.some((change) =>
      "path" in change ? /\/(\.gitignore|exclude)$/.test(change.path) : change.forces,
    );
    // An earlier command may have added an untracked file.
    const needed = extent === "tracked" && changes.length > 0 ? "untracked" : extent;
    const tree = new WorkTree(world, checkout, touchesIgnored ? "ignored" : needed);
    for (const change of changes) {
      if ("path" in change) tree.applyFile(change.path, change.entry);
      else if (change.checkout === checkout) change.apply(tree);
    }
    return tree;
  };
}

/** Notes what a git command does to the index or the work tree. `forces`: it reaches ignored files. */
export function record(git: Context & { checkout: Checkout }, apply: (tree: WorkTree) => void, forces = false): void {
  git.world.history.push({ checkout: git.checkout, apply, forces });
}
