import type { Host } from "../../host/host.ts";
import { loadPolicy } from "../../knowledge/policy/load.ts";
import { guardVersion } from "./downgrade.ts";
import type { GuardFiles } from "./locks/launcher.ts";
import type { Plan } from "./plan.ts";
import { planSync } from "./sync.ts";

/** One project's row in a table of many projects. */
export interface ProjectState {
  /** The pinned version of each policy that it extends, or "own". Undefined where no policy loads. */
  readonly policy?: string;
  /** The release of its committed guard. */
  readonly guard?: string;
  readonly drift?: boolean;
}

/** Git's own hooks folder is not cloned, so hooks that this clone never had are no drift. */
export const driftOf = ({ changes }: Plan) =>
  changes.filter(({ scope, wasInstalled }) => scope !== "clone" || wasInstalled).flatMap(({ edits }) => edits);

export const hasProblem = ({ notices }: Plan): boolean => notices.some(({ level }) => level === "problem");

/** `pending` is what `sync` would still do, where the caller knows that already. */
export function projectState(host: Host, folder: string, guard: GuardFiles, pending?: Plan): ProjectState {
  const policy = loadPolicy(host, folder)?.policy;
  const plan = pending ?? (policy && planSync(host, policy, guard));
  const versions = policy?.inherits?.parents.map(({ pinned = "?" }) => pinned.replace(/^([\da-f]{7})[\da-f]+$/, "$1"));
  return {
    policy: policy && (versions?.join(" + ") || "own"),
    guard: guardVersion(host, policy?.root ?? folder),
    drift: plan && (driftOf(plan).length > 0 || hasProblem(plan)),
  };
}
