import type { FileEffect } from "../../effects/effect.ts";
import { lazy } from "../../host/lazy.ts";
import { basename, dirname, isInside, join } from "../../host/paths.ts";
import { folderOn } from "../../host/system-folder.ts";
import { MANAGED_FOLDER, personalFiles } from "./levels.ts";
import { pinFileOf } from "./pin.ts";
import { PIN_FILE, POLICY_FILE, type Policy } from "./policy.ts";
import type { RuleFolders } from "./rule-folders.ts";
import { pathOfSource, sourceOf } from "./source.ts";

/** Finds the one of `paths`, or what lies below one, that an effect changes. A link counts as its target too. */
function finderOf(paths: readonly string[], { host, fold }: RuleFolders) {
  const real = (path: string): string[] => (host.stat(path) ? [path, host.realPath(path) ?? path] : [path]);
  const names = lazy(() => paths.flatMap(real).map(fold));
  const isOne = (path: string): boolean => names().some((name) => isInside(name, fold(path)));
  const holdsOne = (folder: string): boolean => isOne(folder) || names().some((name) => isInside(fold(folder), name));
  return (effect: FileEffect): string | undefined => effect.find(isOne, holdsOne);
}

/** The organisation's guard and policy. */
export const managedFinder = (policy: Policy, ruleFolders: RuleFolders) =>
  finderOf(
    [folderOn(ruleFolders.host, MANAGED_FOLDER), ...(policy.level === "organisation" ? [dirname(policy.file)] : [])],
    ruleFolders,
  );

/**
 * Besides the policy itself, the files whose text is, or would become, a rule here: the person's policy, what `extends`
 * names by a path, and a policy or pin in any folder of the project or above it. Even a new one counts, since a rule's
 * `check` is a command that the guard does not judge.
 */
export function otherPolicyFinder(policy: Policy, ruleFolders: RuleFolders) {
  const { host, fold, roots } = ruleFolders;
  const parents = (policy.inherits?.parents ?? []).flatMap(({ source }) => {
    const parsed = sourceOf(source);
    return parsed?.kind === "path" ? pathOfSource(host, parsed, dirname(policy.file)) : [];
  });
  const personal = personalFiles(host).flatMap((file) => [file, pinFileOf(file)]);
  const findNamed = finderOf([...personal, ...parents, join(policy.root, PIN_FILE)], ruleFolders);
  const isNear = (path: string): boolean =>
    [POLICY_FILE, PIN_FILE].includes(fold(basename(path))) &&
    !path.includes("/node_modules/") &&
    roots().some((root) => isInside(root, fold(path)) || isInside(fold(dirname(path)), root));
  // A policy below a folder that is removed protects itself, so no folder is listed for this.
  return (effect: FileEffect): string | undefined => findNamed(effect) ?? effect.find(isNear, () => false);
}
