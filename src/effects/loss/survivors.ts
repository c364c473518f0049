// Whether the content of a host's file is still somewhere when the call ends. Ask only once all of it has been followed.

import { readText } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { ancestors, dirname, isInside } from "../../host/paths.ts";
import { childOf } from "../below.ts";
import type { World } from "../context.ts";

const finalState = memoize(({ disk }: World) => {
  const entries = disk.entries();
  const copies = new Map<string, string[]>();
  for (const [path, entry] of entries)
    if (entry.kind === "host") copies.set(entry.path, [...(copies.get(entry.path) ?? []), path]);
  const files = entries.flatMap(([, entry]) => (entry.kind === "file" ? entry : []));
  const origins = new Set(files.flatMap(({ content }) => content.origins));
  return {
    copies,
    changedFolders: new Set(entries.flatMap(([path]) => ancestors(path).slice(1))),
    sources: new Set(files.flatMap(({ sources = [] }) => sources)),
    packedFolders: [...origins].flatMap((one) => (one.kind === "file" && one.effect.recursive ? one.effect : [])),
  };
});

/** The file, or the whole folder, was copied or moved and then left alone. */
export function hasCopy(world: World, path: string): boolean {
  const { copies, changedFolders } = finalState(world);
  const places = ancestors(path).flatMap((above) =>
    (copies.get(above) ?? []).map((to) => to + path.slice(above.length)),
  );
  return places.some((place) => {
    const entry = world.disk.at(place);
    return entry.kind === "host" && entry.path === path && !changedFolders.has(place);
  });
}

/** There is a copy of the file, or something made from it: an edited version, or an archive. */
export function survives(world: World, path: string): boolean {
  const { sources, packedFolders } = finalState(world);
  const { disk } = world;
  return (
    sources.has(path) ||
    hasCopy(world, path) ||
    disk.merged.some(({ from, to }) => isInside(from, path) && disk.at(to + path.slice(from.length)).kind !== "gone") ||
    packedFolders.some((read) =>
      read.find(
        (one) => one === path,
        (folder) => isInside(folder, path),
      ),
    )
  );
}

/** A file beside it holds the same text and stays, as after `cp a a.old` in an earlier call. */
export function hasIdenticalSibling({ host, disk }: World, path: string): boolean {
  const [folder, size] = [dirname(path), host.stat(path)?.size];
  return host.list(folder).some(({ name, kind }) => {
    const other = childOf(folder, name);
    if (kind !== "file" || other === path || host.stat(other)?.size !== size || !disk.isUntouched(other)) return false;
    const text = readText(host, other);
    // Bytes that are not text all decode alike.
    return text !== undefined && !text.includes("\uFFFD") && text === readText(host, path);
  });
}
