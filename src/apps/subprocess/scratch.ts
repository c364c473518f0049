import process from "node:process";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { FileEdit } from "../../host/file-edit.ts";
import { currentBranch, gitConfig } from "../../host/git-facts.ts";
import { type Host, isFolder, type Repository } from "../../host/host.ts";
import * as fs from "../../host/machine/fs.ts";
import { runGit } from "../../host/machine/git-process.ts";
import { applyEdits } from "../../host/machine/write.ts";
import { basename, dirname, isInside, join, ON_WINDOWS, relative } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { walk } from "../../host/walk.ts";
import { toWindows } from "../../host/windows-paths.ts";
import { agents } from "../../knowledge/agents/all.ts";
import { pathMover } from "./path-mover.ts";
import type { Sandbox } from "./sandbox.ts";
import { temporaryFolder } from "./temporary-folder.ts";

/** A temporary copy of a project, with an empty HOME. */
export interface Scratch {
  /** The temporary folder that contains both. */
  readonly top: string;
  /** The copy of the folder that was named. */
  readonly root: string;
  readonly home: string;
  readonly env: Readonly<Record<string, string>>;
  /** The copy can be written. The original's git objects and installed dependencies, which it links to, can be read. */
  readonly sandbox: Sandbox;
  /** The text, with paths in the original project and HOME turned into those of the copy. */
  moved(text: string): string;
  /** The reverse of `moved`. */
  restored(text: string): string;
  remove(): void;
}

const DEPENDENCIES = ["node_modules", ".venv", "venv", "vendor"];
/** Hook scripts here are copied even when git ignores them. */
const HOOK_FOLDERS = agents.flatMap(({ hookFolder }) => hookFolder ?? []);
const FILES_PER_TURN = 200;

function filesToCopy(host: Host, source: string, root: string): string[] {
  const enter = (folder: string): boolean => ![".git", "worktrees", ...DEPENDENCIES].includes(basename(folder));
  const below = (folder: string): string[] => [...walk(host, folder, { enter })].map((path) => relative(source, path));
  const hooks = HOOK_FOLDERS.map((name) => join(root, name)).filter((folder) => host.realPath(folder) === folder);
  return [...new Set([...(host.repository(root)?.files() ?? below(source)), ...hooks.flatMap(below)])];
}

async function copyFiles(host: Host, source: string, target: string, names: readonly string[]): Promise<void> {
  const folders = new Map<string, boolean>();
  for (const [index, name] of names.entries()) {
    if (index % FILES_PER_TURN === 0) await nextTurn();
    const [from, to] = [join(source, name), join(target, name)];
    if (!folders.has(dirname(from))) {
      // Git may still list files below a folder that has become a link. Writing through it would leave the copy.
      const isPlain = host.realPath(dirname(from)) === dirname(from) && isFolder(host, dirname(from));
      folders.set(dirname(from), isPlain);
      if (isPlain) fs.mkdirSync(dirname(to), { recursive: true });
    }
    const entry = folders.get(dirname(from)) ? fs.lstatSync(from, { throwIfNoEntry: false }) : undefined;
    if (entry?.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to);
    else if (entry?.isFile()) fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  }
}

/** A link for each package, so that caches can be written beside them, and a workspace's link leads into the copy. */
function linkEntries(host: Host, from: string, to: string): void {
  fs.mkdirSync(to);
  for (const { name, kind } of host.list(from).filter(({ name }) => !/^\.(cache|vite|tmp)/.test(name))) {
    if (kind === "folder" && name.startsWith("@")) linkEntries(host, join(from, name), join(to, name));
    // On Windows only a junction needs no privilege. Other systems ignore the type.
    else fs.symlinkSync(host.linkTarget(join(from, name)) ?? join(from, name), join(to, name), "junction");
  }
}

function linkDependencies(host: Host, source: string, target: string, names: readonly string[]): string[] {
  const packages = names.filter((name) => name.endsWith("/package.json")).map(dirname);
  return [...DEPENDENCIES, ...packages.map((folder) => join(folder, "node_modules"))].flatMap((name) => {
    const [from, to] = [join(source, name), join(target, name)];
    if (host.realPath(from) !== from || !isFolder(host, from) || fs.lstatSync(to, { throwIfNoEntry: false })) return [];
    linkEntries(host, from, to);
    return from;
  });
}

/** The same history and branches, with none of the original's configuration: its remotes lead nowhere. */
function copyRepository(host: Host, repository: Repository, target: string, top: string): string {
  const git = (...args: string[]): unknown => runGit(target, args, { env: { PATH: process.env.PATH } });
  const write = (name: string, text: string): void => fs.writeFileSync(join(target, ".git", name), text);
  const objects = join(repository.commonDir, "objects");
  const config = gitConfig(repository);
  git("init", "-q", "--template=", `--object-format=${config.get("extensions.objectformat")?.[0] ?? "sha1"}`);
  write("objects/info/alternates", `${toWindows(objects)}\n`);
  write("packed-refs", repository.git(["for-each-ref", "--format=%(objectname) %(refname)"]) ?? "");
  const branch = currentBranch(host, repository);
  write("HEAD", branch ? `ref: refs/heads/${branch}\n` : (repository.git(["rev-parse", "HEAD"]) ?? ""));
  const shallow = join(repository.commonDir, "shallow");
  if (host.stat(shallow)) fs.copyFileSync(shallow, join(target, ".git/shallow"));
  for (const [key, [value = ""]] of config) {
    if (/^remote\..+\.url$/.test(key)) git("config", key, join(top, "remote.git"));
    if (/^remote\..+\.fetch$/.test(key) || key === `branch.${branch}.remote` || key === `branch.${branch}.merge`)
      git("config", "--", key, value);
  }
  git("read-tree", "HEAD");
  return objects;
}

/**
 * Copies the repository that holds `root`, without what git ignores. `host` is the disk.
 * The copy is removed at the latest when the process ends, also on Ctrl-C.
 */
export async function scratchCopy(host: Host, root: string): Promise<Scratch> {
  const { path: top, remove } = temporaryFolder();
  const repository = host.repository(root);
  const source = repository?.root ?? root;
  const [target, home, tmp] = [join(top, "project", basename(source)), join(top, "home"), join(top, "tmp")];
  const copiedRoot = join(target, relative(source, root));
  for (const folder of [copiedRoot, home, tmp]) fs.mkdirSync(folder, { recursive: true });
  const names = filesToCopy(host, source, root).filter((name) => !isInside(top, join(source, name)));
  await copyFiles(host, source, target, names);
  const readable = linkDependencies(host, source, target, names);
  if (repository) readable.push(copyRepository(host, repository, target, top));

  const moves = new Map([...(host.home && host.home !== "/" ? [[host.home, home] as const] : []), [source, target]]);
  return {
    top,
    root: copiedRoot,
    home,
    env: { HOME: home, TMPDIR: tmp, ...(ON_WINDOWS && { USERPROFILE: home, TEMP: tmp }) },
    sandbox: { writable: [top], readable },
    moved: pathMover(moves),
    restored: (text) => text.replaceAll(target, () => source).replaceAll(home, () => host.home ?? home),
    remove,
  };
}

/** An edit that would leave the copy, through a link, is left out. */
export function editCopy(scratch: Scratch, edits: readonly FileEdit[]): void {
  for (const one of edits) {
    try {
      applyEdits([{ ...one, path: scratch.moved(one.path) }], scratch.top);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }
}
