import type { FileInfo, Host } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { emptyHost, type MemoryEntry, memoryHost } from "../../../host/memory.ts";
import { ancestors, basename, dirname, isInside } from "../../../host/paths.ts";
import { decodeListing } from "./listing.ts";
import { snapshotRepository } from "./repository.ts";
import type { HeldFile, Snapshot } from "./snapshot.ts";

/** A snapshot as the engine sees it. What the snapshot lacks looks missing or empty to `host`. */
export interface World {
  readonly snapshot: Snapshot;
  readonly host: Host;
  /** Whether every entry of this real folder is known. */
  isListed(folder: string): boolean;
  /** `host` is the disk itself, which lacks nothing. Only the server has such a world. */
  readonly isDisk?: boolean;
}

function memoryEntry(file: HeldFile): MemoryEntry {
  if ("link" in file) return file;
  const { text } = file;
  return { ...file, read: () => (text === undefined ? { problem: "unknown" } : { text }) };
}

export function openSnapshot(snapshot: Snapshot): World {
  const { root, home, env } = snapshot;
  const listings = new Map(snapshot.listings);
  const folders = new Set([root, home, snapshot.commonDir, "/tmp", ...snapshot.folders].flatMap(ancestors));
  const entriesOf = memoize(
    (folder: string) => new Map(decodeListing(listings.get(folder) ?? "").map((entry) => [entry.name, entry])),
  );
  function stat(path: string): FileInfo | undefined {
    const isFolder = folders.has(path) || listings.has(path);
    const kind = isFolder
      ? "folder"
      : path === "/dev/null"
        ? "other"
        : entriesOf(dirname(path)).get(basename(path))?.kind;
    // The size is not known, and the engine takes an empty file for one that nobody would miss.
    return kind === undefined || kind === "link"
      ? undefined
      : { kind, size: Number(kind === "file"), executable: kind === "folder" };
  }
  const tree: Host = {
    ...emptyHost,
    ...{ home, env, stat },
    read: (path) => ({ problem: stat(path)?.kind === "file" ? "unknown" : "not-a-file" }),
    list: (folder) => [...entriesOf(folder).values()],
  };
  const files = memoryHost(new Map(snapshot.files.map(([path, file]) => [path, memoryEntry(file)])), tree);
  const repository = snapshotRepository(snapshot, files);
  return {
    snapshot,
    host: { ...files, repository: (path) => (isInside(root, path) ? repository : undefined) },
    isListed: (folder) => listings.has(folder),
  };
}
