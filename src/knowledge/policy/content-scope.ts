import { BULKY, isGenerated } from "../../effects/below.ts";
import { isIgnoredByGit } from "../../host/git-facts.ts";
import { memoize } from "../../host/lazy.ts";
import { ancestors, basename, relative } from "../../host/paths.ts";
import { GUARD_FOLDER, RULES_WORKFLOW } from "./installed-files.ts";
import { AGENT_RULE_FILES, HOOK_FILES } from "./known-agents.ts";
import { literalOf, pathSet } from "./path-set.ts";
import { POLICY_FILE } from "./policy.ts";
import type { RuleFolders } from "./rule-folders.ts";

export interface Scope {
  readonly paths?: readonly string[];
  readonly except?: readonly string[];
}

/** Instruction files quote the text that their rules forbid, so they are exempt. */
const INSTRUCTIONS = [/\/AGENTS(\.\w+)?\.md$|\/cerrojo[^/]*\.(toml|json|mdc?|rules)$/i, AGENT_RULE_FILES];

const isInstalled = (path: string): boolean =>
  path.includes(`/${GUARD_FOLDER}/`) ||
  [POLICY_FILE, RULES_WORKFLOW, ...HOOK_FILES].some((name) => path.endsWith(`/${name}`));

function scopeOf({ paths, except }: Scope, ruleFolders: RuleFolders) {
  const [guarded, excepted] = [paths, except].map((some) => some && pathSet(some, ruleFolders));
  const rootOf = memoize((path: string) =>
    ancestors(path).find((above) => ruleFolders.roots().includes(ruleFolders.fold(above))),
  );
  const isNamed = (part: string): boolean => paths?.some((pattern) => literalOf(pattern).includes(part)) ?? false;
  const statesRules = (path: string): boolean =>
    isInstalled(path) || (INSTRUCTIONS.some((names) => names.test(path)) && !isNamed(basename(path)));
  const isDependencyFolder = (name: string): boolean => BULKY.test(name) && !isNamed(name);
  /** Build output and scratch files are not the project's code, unless the rule's paths name them. */
  function isIgnored(path: string): boolean {
    const repository = ruleFolders.host.repository(path);
    const name = repository && relative(repository.root, path);
    if (!repository || !name || (paths && (!isGenerated(name) || name.split("/").some(isNamed)))) return false;
    return isIgnoredByGit(repository, path);
  }
  const isBuildFolder = (folder: string): boolean => isGenerated(basename(folder)) && isIgnored(folder);
  return {
    /** The project's top, in the worktree that holds `path`. */
    rootOf,
    has: memoize(
      (path: string): boolean =>
        (guarded ? guarded.has(path) : rootOf(path) !== undefined) && !excepted?.has(path) && !statesRules(path),
    ),
    mayHold: (folder: string): boolean =>
      !isDependencyFolder(basename(folder)) && (guarded?.mayHold(folder) ?? true) && !isBuildFolder(folder),
    isIgnored,
  };
}

// Rules often have the same paths, and compiling those is much of what judging an edit costs.
const scopes = memoize((ruleFolders: RuleFolders) =>
  memoize((scope: string) => scopeOf(JSON.parse(scope), ruleFolders)),
);

/** The files that a rule on content is about. */
export const contentScope = ({ paths, except }: Scope, ruleFolders: RuleFolders) =>
  scopes(ruleFolders)(JSON.stringify({ paths, except }));
