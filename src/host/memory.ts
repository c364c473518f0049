import type { FileContent, FolderEntry, Host, Repository } from "./host.ts";
import { lazy, memoize } from "./lazy.ts";
import { basename, dirname, isInside, join, MAX_LINK_HOPS, MAX_PATH_LENGTH, relative, resolve } from "./paths.ts";

/** A file's text, a link, a file whose content is fetched on demand, or null for one that is gone. */
export type MemoryEntry =
  | string
  | null
  | { readonly link: string }
  | { readonly size: number; readonly executable?: boolean; read(): FileContent };

/** A host with no files. */
export const emptyHost: Host = {
  home: undefined,
  env: {},
  stat: () => undefined,
  linkTarget: () => undefined,
  realPath: () => undefined,
  read: () => ({ problem: "missing" }),
  list: () => [],
  repository: () => undefined,
};

function foldersOf(entries: ReadonlyMap<string, MemoryEntry>): Map<string, Map<string, FolderEntry>> {
  const folders = new Map<string, Map<string, FolderEntry>>();
  const add = (path: string, kind: FolderEntry["kind"]): void => {
    const parent = dirname(path);
    if (parent === path) return;
    if (!folders.has(parent)) {
      folders.set(parent, new Map());
      add(parent, "folder");
    }
    folders.get(parent)?.set(basename(path), { name: basename(path), kind });
  };
  for (const [path, entry] of entries) {
    if (entry !== null) add(path, typeof entry === "object" && "link" in entry ? "link" : "file");
  }
  return folders;
}

function withEntries(repository: Repository, entries: ReadonlyMap<string, MemoryEntry>): Repository {
  const files = lazy(() => {
    const known = repository.files();
    if (!known) return undefined;
    const all = new Set(known);
    for (const [path, entry] of entries) {
      if (!isInside(repository.root, path) || isInside(repository.gitDir, path)) continue;
      if (entry === null) all.delete(relative(repository.root, path));
      else all.add(relative(repository.root, path));
    }
    return [...all];
  });
  return { ...repository, files };
}

/** `base` as it would be with `entries` (by real path) laid over it: unsaved text, planned edits, a drill, a snapshot. */
export function memoryHost(entries: ReadonlyMap<string, MemoryEntry>, base: Host = emptyHost): Host {
  const folders = foldersOf(entries);
  const foldersWithLosses = new Set([...entries].flatMap(([path, entry]) => (entry === null ? dirname(path) : [])));
  const targetAt = (path: string): string | undefined => {
    const entry = entries.get(path);
    if (entry === undefined) return base.linkTarget(path);
    return entry !== null && typeof entry === "object" && "link" in entry ? entry.link : undefined;
  };
  const follow = (path: string, hops = 0): string | undefined => {
    if (path === "/") return path;
    const parent = hops > MAX_LINK_HOPS ? undefined : realPath(dirname(path), hops);
    // A confined base shows its root, and nothing above it.
    if (parent === undefined) return base.stat(path) && !base.stat(dirname(path)) ? path : undefined;
    const here = join(parent, basename(path));
    const target = targetAt(here);
    if (target !== undefined) return follow(resolve(parent, target), hops + 1);
    if (entries.get(here) === null) return undefined;
    if (entries.has(here) || folders.has(here)) return here;
    const spelled = (base.system && base.realPath(here)) || here;
    return entries.get(spelled) !== null && base.stat(spelled) ? spelled : undefined;
  };
  const resolved = new Map<string, string | undefined>();
  const realPath = (path: string, hops = 0): string | undefined => {
    if (path.length > MAX_PATH_LENGTH) return undefined;
    if (!resolved.has(path)) resolved.set(path, follow(resolve("/", path), hops));
    return resolved.get(path);
  };
  const changed = memoize((repository: Repository) => withEntries(repository, entries));

  return {
    system: base.system,
    shell: base.shell,
    home: base.home,
    env: base.env,
    withinTime: base.withinTime,
    realPath: (path) => realPath(path),
    linkTarget: (path) =>
      path.length > MAX_PATH_LENGTH
        ? undefined
        : targetAt(join(realPath(dirname(path)) ?? dirname(path), basename(path))),
    stat(path) {
      const real = realPath(path);
      if (real === undefined) return undefined;
      if (folders.has(real)) return { kind: "folder", size: 0, executable: true };
      const entry = entries.get(real);
      if (typeof entry === "string") {
        const size = new TextEncoder().encode(entry).length;
        return { kind: "file", size, executable: base.stat(real)?.executable ?? false };
      }
      return entry && "size" in entry
        ? { kind: "file", size: entry.size, executable: entry.executable ?? false }
        : base.stat(real);
    },
    read(path) {
      const real = realPath(path);
      if (real === undefined) return { problem: "missing" };
      if (folders.has(real)) return { problem: "not-a-file" };
      const entry = entries.get(real);
      if (typeof entry === "string") return { text: entry };
      return entry && "read" in entry ? entry.read() : base.read(real);
    },
    list(folder) {
      const real = realPath(folder);
      if (real === undefined) return [];
      const own = folders.get(real);
      if (!own && !foldersWithLosses.has(real)) return base.list(real);
      const kept = base.list(real).filter(({ name }) => !own?.has(name) && entries.get(join(real, name)) !== null);
      return [...kept, ...(own?.values() ?? [])].sort((a, b) => (a.name < b.name ? -1 : 1));
    },
    repository(path) {
      const repository = base.repository(path);
      return repository && changed(repository);
    },
  };
}
