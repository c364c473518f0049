import { cachedHost } from "../../host/cached.ts";
import type { FileEdit } from "../../host/file-edit.ts";
import { ignoredAmong } from "../../host/git-facts.ts";
import { type Host, isFile, type Repository, readText } from "../../host/host.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import { memoryHost } from "../../host/memory.ts";
import { isInside, join, relative } from "../../host/paths.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { manualOf } from "../../knowledge/policy/match.ts";
import type { EffectPattern } from "../../knowledge/policy/policy.ts";
import { patternsOf } from "../../knowledge/policy/policy.ts";
import type { FixtureFiles } from "../../knowledge/policy/spelling.ts";
import type { RuleSet } from "./rules.ts";
import { committedFiles, targetsOf } from "./targets.ts";

/** The repository with the files and changes added, in memory, that let each rule be broken. */
export interface Fixture extends RuleSet, FixtureFiles {
  /** Its host shows the assumed state. */
  readonly session: Session;
  /** The made-up files that count as committed. Only such a file can break a rule on changing one. */
  readonly assumedCommitted: readonly string[];
}

/** Where no HOME is in view, a rule about `~` is tried against this one. */
export const STAND_IN_HOME = "/home/you";
const PLACEHOLDER = "KEY=placeholder\n";

/** Git's status and patches are replaced, so that no answer depends on what the user happens to have changed or staged. */
function withChanges(
  host: Host,
  modified: string | undefined,
  untracked: readonly string[],
  committed: readonly string[],
): Host {
  const staged = memoize((repository: Repository): Repository => {
    const names = (paths: readonly string[]): string[] =>
      paths.filter((path) => isInside(repository.root, path)).map((path) => relative(repository.root, path));
    const changed = names(modified ? [modified] : []);
    const ignored = lazy(() => ignoredAmong(repository, names(untracked)));
    const status = (withIgnored: boolean): string =>
      [
        ...changed.map((name) => ` M ${name}\0`),
        ...names(untracked).map((name) => (!ignored()?.has(name) ? `?? ${name}\0` : withIgnored ? `!! ${name}\0` : "")),
      ].join("");
    const patch = changed.map((name) => `--- a/${name}\n+++ b/${name}\n@@\n+\n`).join("");
    const git: Repository["git"] = (args, input) => {
      if (args[0] === "status") return status(args.includes("--ignored=matching"));
      if (args[0] === "diff" && args.includes("-U0")) return args.includes("--cached") ? "" : patch;
      if (args[0] === "ls-tree" && names(committed).includes(args.at(-1) ?? "")) return `${args.at(-1)}\n`;
      return repository.git(args, input);
    };
    return { ...repository, git };
  });
  return {
    ...host,
    repository(path) {
      const repository = host.repository(path);
      return repository && staged(repository);
    },
  };
}

/** `base` says how the agent is started; its folder is replaced by the rule set's. */
export function fixtureFor(base: Session, ruleSet: RuleSet): Fixture {
  const { root, rules } = ruleSet;
  // Tries are written for a Unix shell.
  const real: Host = { ...base.host, shell: undefined, home: base.host.home ?? STAND_IN_HOME };
  const committed = committedFiles(real, root);
  const wanted = (pattern: EffectPattern) => manualOf(pattern).files?.(pattern);
  const targets = memoize((pattern: EffectPattern): string[] => {
    const files = wanted(pattern);
    return files ? targetsOf(real, root, committed, files) : [];
  });
  const draft = join(root, "draft.txt");
  const placeholders = new Map([[draft, "A draft.\n"]]);
  const patterns = rules.flatMap(patternsOf);
  for (const pattern of patterns) {
    const { isNew, isSecret, content, suits } = wanted(pattern) ?? {};
    for (const path of isNew ? [] : targets(pattern)) {
      if (content !== undefined) placeholders.set(path, content);
      else if (!placeholders.has(path) && ((isSecret && !committed.has(path)) || !real.stat(path)))
        placeholders.set(path, suits ? "" : PLACEHOLDER);
    }
  }
  const guarded = new Set(patterns.flatMap(targets));
  const isOrdinary = (path: string): boolean => !guarded.has(path) && isFile(real, path);
  // Listing a large repository is slow, and only git's work tree commands need a changed file.
  const needsChange = patterns.some((pattern) => manualOf(pattern).needsChange);
  const isReadme = (path: string): boolean => /\/readme[^/]*$/i.test(path) && isOrdinary(path);
  const modified = needsChange || ruleSet.policy ? (committed.find(isReadme) ?? committed.find(isOrdinary)) : undefined;
  const overlay = memoryHost(
    new Map([...placeholders].map(([path, text]) => [real.realPath(path) ?? path, text])),
    real,
  );
  const assumedCommitted = patterns
    .filter((pattern) => pattern.effect === "change" || ("committed" in pattern && pattern.committed))
    .flatMap(targets)
    .filter((path) => !real.stat(path));
  const untracked = [...placeholders.keys()].filter(
    (path) => !assumedCommitted.includes(path) && (!real.stat(path) || !committed.has(path)),
  );
  return {
    ...{ ...ruleSet, placeholders, modified, draft, targets, assumedCommitted },
    find: (files) => targetsOf(real, root, committed, files),
    assumed: new Set([...placeholders.keys()].filter((path) => !real.stat(path))),
    session: {
      ...base,
      cwd: ruleSet.start ?? root,
      host: withChanges(cachedHost(overlay), modified, untracked, assumedCommitted),
    },
  };
}

/** The edits that put a real copy of the repository into the state of the fixture. */
export function fixtureEdits({ placeholders, modified, session }: Fixture): FileEdit[] {
  const changed = modified === undefined ? [] : [[modified, `${readText(session.host, modified) ?? ""}\n`] as const];
  return [...placeholders, ...changed].map(([path, text]) => ({ kind: "write", path, text }));
}
