import type { Host } from "./host.ts";
import { join } from "./paths.ts";

interface WalkOptions {
  /** Whether to go into a folder. */
  readonly enter?: (folder: string) => boolean;
  /** A linked folder is entered once, so a loop ends. */
  readonly followLinks?: boolean;
}

/** The files and links below `folder`, depth first, found as they are asked for. */
export function* walk(
  host: Host,
  folder: string,
  options: WalkOptions = {},
  seen = new Set<string>(),
): Generator<string> {
  if (options.followLinks) {
    const real = host.realPath(folder);
    if (real === undefined || seen.has(real)) return;
    seen.add(real);
  }
  for (const { name, kind } of host.list(folder)) {
    const path = join(folder, name);
    const isFolder =
      kind === "folder" || (kind === "link" && options.followLinks && host.stat(path)?.kind === "folder");
    if (!isFolder) yield path;
    else if (options.enter?.(path) ?? true) yield* walk(host, path, options, seen);
  }
}
