// What git would leave out of a commit, among the files that cerrojo writes.

import { destinationOf } from "../../host/destination.ts";
import { ignoredAmong, records } from "../../host/git-facts.ts";
import type { Host } from "../../host/host.ts";
import { isInside, relative } from "../../host/paths.ts";
import { listed } from "../../syntax/formats/wording.ts";

const MAX_NAMED = 3;

interface Ignored {
  /** From the top of the repository, with links followed: git takes no path through one. */
  readonly files: readonly string[];
  /** Names the files and the line that hides the first, without a full stop. */
  readonly cause: string;
}

/** Undefined where git would commit them all. A tracked file is never ignored. */
export function ignoredWrites(host: Host, folder: string, paths: readonly string[]): Ignored | undefined {
  const repository = host.repository(folder);
  if (!repository) return undefined;
  const names = paths
    .map((path) => destinationOf(host, path) ?? path)
    .flatMap((path) => (isInside(repository.root, path) ? relative(repository.root, path) : []));
  const files = [...(ignoredAmong(repository, names) ?? [])];
  if (files.length === 0) return undefined;
  const [source, line, pattern] = records(repository.git(["check-ignore", "-v", "-z", "--stdin"], files[0])) ?? [];
  const more = files.length > MAX_NAMED ? [`${files.length - MAX_NAMED} more`] : [];
  const because = pattern ? `, because of \`${pattern}\` (${source}:${line})` : "";
  return { files, cause: `Git ignores ${listed([...files.slice(0, MAX_NAMED), ...more])}${because}` };
}
