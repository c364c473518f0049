import { committedText } from "../../host/git-facts.ts";
import type { Host } from "../../host/host.ts";
import { relative } from "../../host/paths.ts";

const MAX_COMMITS = 50;

/** The texts that a file has had in git, the newest first. */
export function* historyOf(host: Host, root: string, path: string): Generator<string> {
  const repository = host.repository(root);
  const commits = repository?.git([
    "rev-list",
    `--max-count=${MAX_COMMITS}`,
    "HEAD",
    "--",
    relative(repository.root, path),
  ]);
  for (const commit of commits?.match(/\w+/g) ?? []) {
    const text = committedText(repository, path, commit);
    if (text !== undefined) yield text;
  }
}
