import { type Host, readText } from "../../host/host.ts";
import { join, relative } from "../../host/paths.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { policyFiles, readPolicy } from "./load.ts";
import { type LoadedPolicy, POLICY_FILE } from "./policy.ts";

export type BindingPolicy = LoadedPolicy & { readonly file: string };

/** A worktree's unchanged copy adds nothing, since a policy's paths hold in every worktree. */
function identityOf(host: Host, file: string): string {
  const repository = host.repository(file);
  return repository ? `${repository.commonDir}\0${relative(repository.root, file)}\0${readText(host, file)}` : file;
}

/**
 * Every policy at or above one of `folders`, so that neither `cd` nor a nearer, emptier policy sheds a rule.
 * `ownProject` holds this copy of the guard: there, a missing policy is a broken one.
 */
export function bindingPolicies(host: Host, folders: readonly string[], ownProject?: string): BindingPolicy[] {
  const real = [...new Set(ownProject ? [...folders, ownProject] : folders)].map((one) => host.realPath(one) ?? one);
  const files = [...new Set([...new Set(real)].flatMap((folder) => policyFiles(host, folder)))];
  const distinct = files.length > 1 ? new Map(files.map((file) => [identityOf(host, file), file])).values() : files;
  const found = Array.from(distinct, (file): BindingPolicy => ({ file, ...readPolicy(host, file) }));
  const own = ownProject && join(ownProject, POLICY_FILE);
  if (!own || host.stat(own) || files.includes(own)) return found;
  const message = "The policy is missing. Restore it from git, or have a person run `cerrojo uninstall`.";
  return [...found, { file: own, errors: [{ at: startOf(own), message }] }];
}
