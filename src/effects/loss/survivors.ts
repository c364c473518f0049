// Whether the content of a host's file is still somewhere when the call ends. Ask only once all of it has been followed.
import { memoize } from "../../host/lazy.ts";
import { ancestors, isInside } from "../../host/paths.ts";
import type { World } from "../context.ts";

const leftBy = memoize(({ disk }: World) => {
  const entries = disk.entries();
  const landings = new Map<string, string[]>();
  for (const [path, entry] of entries)
    if (entry.kind === "host") landings.set(entry.path, [...(landings.get(entry.path) ?? []), path]);
  const files = entries.flatMap(([, entry]) => (entry.kind === "file" ? entry : []));
  const origins = new Set(files.flatMap(({ content }) => content.origins));
  return {
    landings,
    changedFolders: new Set(entries.flatMap(([path]) => ancestors(path).slice(1))),
    sources: new Set(files.flatMap(({ sources = [] }) => sources)),
    packedFolders: [...origins].flatMap((one) => (one.kind === "file" && one.effect.recursive ? one.effect : [])),
  };
});

/** The file, or the whole folder, was copied or moved and then left alone. */
export function hasCopy(world: World, path: string): boolean {
  const { landings, changedFolders } = leftBy(world);
  const places = ancestors(path).flatMap((above) =>
    (landings.get(above) ?? []).map((to) => to + path.slice(above.length)),
  );
  return places.some((place) => {
    const entry = world.disk.at(place);
    return entry.kind === "host" && entry.path === path && !changedFolders.has(place);
  });
}

/** There is a copy of the file, or something made from it: an edited version, or an archive. */
export function survives(world: World, path: string): boolean {
  const { sources, packedFolders } = leftBy(world);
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
