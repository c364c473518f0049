import { trackedFiles } from "../../../host/git-facts.ts";
import type { Host, Repository } from "../../../host/host.ts";
import { basename, isInside } from "../../../host/paths.ts";
import { encodeListing } from "../snapshot/listing.ts";
import { foldersAbove } from "../snapshot/repository.ts";

/** How many names are taken from git's own folder, and as many from the folders that git ignores. */
const SPARE_ENTRIES = 3000;
const NEVER_LISTED = /^(node_modules|\.?venv|objects|modules|lfs|rr-cache)$/;

export interface Tree {
  readonly listings: Map<string, string>;
  readonly links: readonly string[];
  /** The listed files that git does not track, from the root. */
  readonly untracked: readonly string[];
  readonly trackedElsewhere: readonly string[];
}

/** Every folder that holds a file of the project, and of the others as many as the budget allows, shallowest first. */
export function treeOf(host: Host, repository: Repository): Tree {
  const { root, commonDir } = repository;
  const unseen = new Set(trackedFiles(repository));
  const needed = foldersAbove(repository.files() ?? []);
  const [listings, links, untracked] = [new Map<string, string>(), [] as string[], [] as string[]];
  for (const top of [root, commonDir]) {
    let spare = SPARE_ENTRIES;
    const queue = [top];
    for (const folder of queue) {
      const prefix = isInside(root, folder) ? `${folder}/`.slice(root.length + 1) : "../";
      const isNeeded = folder === top || needed.has(prefix.slice(0, -1));
      if (!isNeeded && (spare <= 0 || folder === commonDir || NEVER_LISTED.test(basename(folder)))) continue;
      const entries = host.list(folder);
      // Another repository has its own index and settings, of which the snapshot knows nothing.
      if (!isNeeded && (entries.length > spare || entries.some(({ name }) => name === ".git"))) continue;
      if (!isNeeded) spare -= entries.length;
      const listed = entries.map((entry) => ({ ...entry, tracked: unseen.delete(prefix + entry.name) }));
      listings.set(folder, encodeListing(listed));
      for (const { name, kind, tracked } of listed) {
        if (kind === "file" && !tracked && top === root) untracked.push(prefix + name);
        if (kind === "folder") queue.push(`${folder}/${name}`);
        if (kind === "link") links.push(`${folder}/${name}`);
      }
    }
  }
  return { listings, links, untracked, trackedElsewhere: [...unseen] };
}
