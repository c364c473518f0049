import { cachedHost } from "../../host/cached.ts";
import type { Host, Repository } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { diskHost } from "../../host/machine/disk.ts";

/**
 * The disk as it was when first asked, so that an edit costs no system calls. While a path is being typed, each letter
 * would start a new search of git's history. If `mayPostpone` agrees, the last search of that kind answers instead,
 * which is still right for every other path.
 */
export function rememberedDisk(mayPostpone: () => boolean): Host {
  const disk = diskHost();
  const withPostponedSearches = memoize((repository: Repository): Repository => {
    const searched = new Set<string>();
    const lastAnswers = new Map<string, string | undefined>();
    const git: Repository["git"] = (args, input) => {
      if (args[0] !== "log" && args[0] !== "grep") return repository.git(args, input);
      const question = JSON.stringify([args, input]);
      const kind = args.filter((arg) => arg.startsWith("--")).join();
      if (!searched.has(question) && lastAnswers.has(kind) && mayPostpone()) return lastAnswers.get(kind);
      searched.add(question);
      lastAnswers.set(kind, repository.git(args, input));
      return lastAnswers.get(kind);
    };
    return { ...repository, git };
  });
  return {
    ...cachedHost(disk),
    repository(path) {
      const repository = disk.repository(path);
      return repository && withPostponedSearches(repository);
    },
  };
}
