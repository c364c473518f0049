import { listedChanges, MISSING } from "../../effects/changes.ts";
import { trackedFiles } from "../../host/git-facts.ts";
import type { FileContent, Host, Repository } from "../../host/host.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import { isInside, join, relative } from "../../host/paths.ts";
import { fileEffect } from "../../knowledge/policy/judge-files.ts";
import { matcherOf } from "../../knowledge/policy/match.ts";
import { pathSet } from "../../knowledge/policy/path-set.ts";
import type { EffectPattern, Rule } from "../../knowledge/policy/policy.ts";
import { patternsOf } from "../../knowledge/policy/policy.ts";
import { ruleFoldersOf } from "../../knowledge/policy/rule-folders.ts";
import { search } from "../../knowledge/policy/search.ts";
import { findSecrets } from "../../syntax/formats/secrets.ts";

/** For files that git tracks, or tracked: asking whether each one is ignored would start git once for each. */
export function withNothingIgnored(host: Host): Host {
  const unasked = memoize(
    (repository: Repository): Repository => ({
      ...repository,
      git: (args, input) => (args[0] === "check-ignore" ? "" : repository.git(args, input)),
    }),
  );
  return {
    ...host,
    realPath: memoize(host.realPath),
    repository(path) {
      const repository = host.repository(path);
      return repository && unasked(repository);
    },
  };
}

const isSeenInText = ({ effect }: EffectPattern): boolean => ["add", "import", "silence-checker"].includes(effect);

/**
 * Whether a file with this text can break the pattern at all. Telling code from comments and resolving imports cost
 * far more than this search, and most files fail it.
 */
export function mayBreak(host: Host, pattern: EffectPattern, content: FileContent): boolean {
  if (!("text" in content)) return true;
  const { text } = content;
  if (pattern.effect === "add")
    return !!pattern.text || !!pattern.regex?.some((one) => search(host, one, text).length > 0);
  if (pattern.effect !== "import") return true;
  // A file of the project may be imported under any name. A package is named, in some languages with `_` for `-`.
  return pattern.modules.some((name) => !/^[\w-]+$/.test(name) || text.includes(name.split("-", 1)[0] ?? ""));
}

/**
 * For each rule, the tracked files that hold what it forbids, from the root. They block no edit, since only what a
 * change adds counts. Undefined for a rule that is not about what files hold.
 */
export function matchesToday(world: Host, root: string, rules: readonly Rule[]): (string[] | undefined)[] {
  const host = withNothingIgnored(world);
  const [repository, ruleFolders] = [host.repository(root), ruleFoldersOf(host, root)];
  const tests = rules.map((rule) =>
    patternsOf(rule).flatMap((pattern) => {
      if (pattern.effect === "commit" && pattern.paths && !pattern.secrets) {
        const [named, carved] = [pathSet(pattern.paths, ruleFolders), pathSet(pattern.except ?? [], ruleFolders)];
        return ({ path }: ReturnType<typeof asNew>) => named.has(path) && !carved.has(path);
      }
      if (!isSeenInText(pattern)) return [];
      // A matcher reports once, so each file gets its own.
      return ({ effect, content }: ReturnType<typeof asNew>) =>
        mayBreak(host, pattern, content()) &&
        !!matcherOf(pattern, ruleFolders, { host, cwd: root, findSecrets })(effect);
    }),
  );
  function asNew(path: string) {
    const change = { path, before: () => MISSING, committed: () => MISSING, after: lazy(() => host.read(path)) };
    return { path, content: change.after, effect: fileEffect(listedChanges(host, [change]), path, () => "create") };
  }
  const found = tests.map((some) => (some.length > 0 && repository ? ([] as string[]) : undefined));
  if (!repository || found.every((files) => files === undefined)) return found;
  for (const name of trackedFiles(repository) ?? []) {
    const file = asNew(join(repository.root, name));
    if (!isInside(root, file.path)) continue;
    for (const [index, some] of tests.entries())
      if (some.some((matches) => matches(file))) found[index]?.push(relative(root, file.path));
  }
  return found;
}
