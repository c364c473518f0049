import type { Effect } from "../../effects/effect.ts";
import { type Host, readText } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { dirname, isInside, join, relative } from "../../host/paths.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { hasConflict, lastGoodPolicy, rememberedPolicyFiles, wasUninstalled } from "./last-good.ts";
import { sharedFiles } from "./levels.ts";
import { policyFiles, readPolicy } from "./load.ts";
import { pinFileOf } from "./pin.ts";
import { type Level, type LoadedPolicy, POLICY_FILE, type Policy } from "./policy.ts";
import { effectsBelow, foldersReached, subfolderPolicyFiles } from "./reached.ts";

export type BindingPolicy = LoadedPolicy & {
  readonly file: string;
  /** The same as `Policy.root`, but also known for a policy that does not load. */
  readonly root: string;
  readonly level?: Level;
  /** Why the last good policy is used in place of the file. */
  readonly standsIn?: "missing" | "conflict" | "incomplete";
};

/** A worktree's unchanged copy adds nothing, since a policy's paths hold in every worktree. */
function identityOf(host: Host, file: string): string {
  const repository = host.repository(file);
  if (!repository) return file;
  const texts = [file, pinFileOf(file)].map((one) => readText(host, one));
  return [repository.commonDir, relative(repository.root, file), ...texts].join("\0");
}

/**
 * Ordinary git work can remove the policy or leave conflict marks in it, and a new `extends` may not be pinned yet.
 * In these cases the last good policy applies, so that the work can go on.
 */
function bindingPolicy(host: Host, file: string): BindingPolicy {
  const [loaded, root] = [readPolicy(host, file), dirname(file)];
  if (loaded.policy) return { file, root, ...loaded };
  const isMissing = !host.stat(file) && host.linkTarget(file) === undefined;
  const isIncomplete = loaded.errors.every(({ isInComposition }) => isInComposition);
  const standsIn = isMissing ? "missing" : isIncomplete ? "incomplete" : hasConflict(host, file) && "conflict";
  const policy = standsIn && lastGoodPolicy(host, file);
  if (standsIn && policy) return { file, root, policy, standsIn };
  const message = "The policy is missing. Restore it from git, or have a person run `cerrojo uninstall`.";
  return { file, root, errors: isMissing ? [{ at: startOf(file), message }] : loaded.errors };
}

const startingAt = (root: string, binding: BindingPolicy): BindingPolicy =>
  binding.policy
    ? { ...binding, root, policy: { ...binding.policy, root, level: binding.level } }
    : { ...binding, root };

function sharedPolicies(host: Host, folder: string, managedFolder?: string): BindingPolicy[] {
  return sharedFiles(host, managedFolder).flatMap(({ file, level }) => {
    if (!host.stat(file)) return [];
    const project = host.repository(folder)?.root ?? dirname(policyFiles(host, folder)[0] ?? join(folder, POLICY_FILE));
    return startingAt(project, { ...bindingPolicy(host, file), level });
  });
}

/**
 * Every policy at or above one of `folders`, so that no rule is escaped by `cd` or by a nested policy. After
 * them come the organisation's and the person's, whose paths start at the project of the last folder.
 * `ownProject` holds this copy of the guard: there, a missing policy with no last good one is a broken one.
 * `given` is used in place of its file, which need not exist yet.
 */
export function bindingPolicies(
  host: Host,
  folders: readonly string[],
  ownProject?: string,
  given?: Policy,
  managedFolder?: string,
): BindingPolicy[] {
  const typed = ownProject ? [...folders, ownProject] : folders;
  const all = typed.map(memoize((one: string) => host.realPath(one) ?? one));
  const real = [...new Set(all)];
  const shared = sharedPolicies(host, all.at(-1) ?? "/", managedFolder);
  const files = [...new Set(real.flatMap((folder) => policyFiles(host, folder)))];
  const distinct = files.length > 1 ? new Map(files.map((file) => [identityOf(host, file), file])).values() : files;
  const remembered = real.flatMap((folder) =>
    rememberedPolicyFiles(host, folder).filter((file) => isInside(dirname(file), folder)),
  );
  const gone = [...new Set(ownProject ? [...remembered, join(ownProject, POLICY_FILE)] : remembered)].filter(
    (file) => !files.includes(file) && !host.stat(file) && !wasUninstalled(host, dirname(file)),
  );
  const others = [...distinct, ...gone]
    .filter((file) => file !== given?.file && shared.every((one) => one.file !== file))
    .map((file) => bindingPolicy(host, file));
  return [...(given ? [{ file: given.file, root: given.root, policy: given }] : []), ...others, ...shared];
}

/** The policies that the user's or the managed guard applies after a call. Uninstalled projects are left out. */
export const policiesOfSharedGuard = (host: Host, folders: readonly string[]): BindingPolicy[] =>
  bindingPolicies(host, folders).filter(({ level, root }) => level || !wasUninstalled(host, root));

/** The folder whose state holds a policy's log. A shared policy leaves no files in a project that has no repository. */
export const stateRootOf = (host: Host, { root, level }: Pick<BindingPolicy, "root" | "level">): string =>
  level && !host.repository(root) ? (host.home ?? root) : root;

/** The project's policy first, then every other that may hold in or below `folder`. */
export function policiesAround(host: Host, folder: string): BindingPolicy[] {
  const bound = bindingPolicies(host, [folder]);
  const below = subfolderPolicyFiles(host, folder).filter((file) => bound.every((one) => one.file !== file));
  return [...bound, ...below.map((file) => bindingPolicy(host, file))];
}

/** A policy that a call reaches into, and the part of the call that it governs. */
export interface ReachedPolicy {
  readonly binding: BindingPolicy;
  readonly effects: readonly Effect[];
}

const policyIn = memoize((host: Host) =>
  memoize((folder: string): BindingPolicy | undefined => {
    const file = join(folder, POLICY_FILE);
    return host.stat(file)?.kind === "file" && !wasUninstalled(host, folder) ? bindingPolicy(host, file) : undefined;
  }),
);

/**
 * The policies, besides those of `bound`, under which these effects touch something: those of subfolders and of other
 * projects, and the shared ones as they hold in another repository. `find` replaces the disk, for CI.
 */
export function reachedPolicies(
  host: Host,
  bound: readonly BindingPolicy[],
  effects: readonly Effect[],
  find: (folder: string) => BindingPolicy | undefined = policyIn(host),
): ReachedPolicy[] {
  const shared = bound.filter(({ level }) => level);
  const held = new Set(
    bound.flatMap(({ file }) => [dirname(file), dirname((shared.length > 0 && host.realPath(file)) || file)]),
  );
  const isCopy = ({ file }: BindingPolicy): boolean =>
    bound.some((other) => !other.level && identityOf(host, other.file) === identityOf(host, file));
  return foldersReached(host, effects).flatMap((folder) => {
    const own = held.has(folder) ? undefined : find(folder);
    const elsewhere = shared.filter(({ root }) => !isInside(folder, root) && host.stat(join(folder, ".git")));
    return [...(own && !isCopy(own) ? [own] : []), ...elsewhere.map((one) => startingAt(folder, one))]
      .map((binding) => ({ binding, effects: effectsBelow(host, folder, effects) }))
      .filter((reached) => reached.effects.length > 0);
  });
}

/** What a person should know while the last good policy stands in. */
export const standInNotice = (cause: NonNullable<BindingPolicy["standsIn"]>): string =>
  ({
    conflict: `${POLICY_FILE} has a merge conflict, so its last good version applies.`,
    missing: `${POLICY_FILE} is not in the work tree, so its last good version applies. To stop enforcing it, a person runs \`cerrojo uninstall\`.`,
    incomplete: `${POLICY_FILE} cannot be combined with its packs and the policies that it extends, so its last good version applies. \`cerrojo sync\` fixes that, or says why it cannot.`,
  })[cause];
