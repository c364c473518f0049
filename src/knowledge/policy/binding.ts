import { type Host, readText } from "../../host/host.ts";
import { dirname, isInside, join, relative } from "../../host/paths.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { hasConflict, lastGoodPolicy, rememberedPolicyFiles, wasUninstalled } from "./last-good.ts";
import { policyFiles, readPolicy } from "./load.ts";
import { type LoadedPolicy, POLICY_FILE, type Policy } from "./policy.ts";

export type BindingPolicy = LoadedPolicy & {
  readonly file: string;
  /** Why the last good policy is used in place of the file. */
  readonly standsIn?: "missing" | "conflict";
};

/** A worktree's unchanged copy adds nothing, since a policy's paths hold in every worktree. */
function identityOf(host: Host, file: string): string {
  const repository = host.repository(file);
  return repository ? `${repository.commonDir}\0${relative(repository.root, file)}\0${readText(host, file)}` : file;
}

/** Git takes a policy away or leaves conflict marks in it in the course of ordinary work, so neither stops that work. */
function bindingPolicy(host: Host, file: string): BindingPolicy {
  const loaded = readPolicy(host, file);
  if (loaded.policy) return { file, ...loaded };
  const isMissing = !host.stat(file) && host.linkTarget(file) === undefined;
  const policy = isMissing || hasConflict(host, file) ? lastGoodPolicy(host, file) : undefined;
  if (policy) return { file, policy, standsIn: isMissing ? "missing" : "conflict" };
  const message = "The policy is missing. Restore it from git, or have a person run `cerrojo uninstall`.";
  return { file, errors: isMissing ? [{ at: startOf(file), message }] : loaded.errors };
}

/**
 * Every policy at or above one of `folders`, so that neither `cd` nor a nearer, emptier policy sheds a rule.
 * `ownProject` holds this copy of the guard: there, a missing policy with no last good one is a broken one.
 * `given` is used in place of its file, which need not exist yet.
 */
export function bindingPolicies(
  host: Host,
  folders: readonly string[],
  ownProject?: string,
  given?: Policy,
): BindingPolicy[] {
  const typed = new Set(ownProject ? [...folders, ownProject] : folders);
  const real = [...new Set([...typed].map((one) => host.realPath(one) ?? one))];
  const files = [...new Set(real.flatMap((folder) => policyFiles(host, folder)))];
  const distinct = files.length > 1 ? new Map(files.map((file) => [identityOf(host, file), file])).values() : files;
  const remembered = real.flatMap((folder) =>
    rememberedPolicyFiles(host, folder).filter((file) => isInside(dirname(file), folder)),
  );
  const gone = [...new Set(ownProject ? [...remembered, join(ownProject, POLICY_FILE)] : remembered)].filter(
    (file) => !files.includes(file) && !host.stat(file) && !wasUninstalled(host, dirname(file)),
  );
  const others = [...distinct, ...gone].filter((file) => file !== given?.file).map((file) => bindingPolicy(host, file));
  return given ? [{ file: given.file, policy: given }, ...others] : others;
}

/** What a person should know while the last good policy stands in. */
export const standInNotice = (cause: NonNullable<BindingPolicy["standsIn"]>): string =>
  cause === "conflict"
    ? `${POLICY_FILE} has a merge conflict, so its last good version applies.`
    : `${POLICY_FILE} is not in the work tree, so its last good version applies. A person ends that with \`cerrojo uninstall\`.`;
