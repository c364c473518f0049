import { isInside, join } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { GUARD_FOLDER } from "../../../knowledge/policy/installed-files.ts";
import type { Policy } from "../../../knowledge/policy/policy.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import { meetsGuard } from "../../install/open-ways.ts";
import { projectSite } from "../../install/site.ts";
import { planSync } from "../../install/sync.ts";
import { type Claim, defineCheck } from "../check.ts";
import { policyWith, withHook } from "../examples.ts";
import type { Project } from "../project.ts";
import { someOf } from "../wording.ts";
import { policyOf } from "./project-policy.ts";

const SYNC = "run `cerrojo sync`, and commit what it writes.";

/** Somebody may have registered an installed cerrojo by hand. */
const isGuarded = ({ session, agentsInUse }: Project): boolean =>
  agentsInUse().some((agent) => meetsGuard(agent, session));

/** The guard's own files differ with the version of cerrojo, and git's folder with the clone: neither is drift. */
function driftedFiles({ host, show }: Project, policy: Policy): string[] {
  const { changes, notices } = planSync(host, policy, {});
  const edited = changes.flatMap(({ scope, edits }) => (scope === "project" ? edits : [])).map(({ path }) => path);
  const leftAlone = notices.flatMap(({ level, file }) => (level === "problem" && file ? file : []));
  const isDrift = (path: string): boolean =>
    isInside(policy.root, path) && ![GUARD_FOLDER, ".git"].some((folder) => isInside(join(policy.root, folder), path));
  return [...edited, ...leftAlone].filter(isDrift).map((path) => show(path));
}

function claimOn(project: Project, policy: Policy): Claim | undefined {
  const at = startOf(policy.file);
  if (!projectSite(project.host, policy.root).record) {
    const message = "These rules are not enforced, because `cerrojo sync` has never written their locks.";
    return policy.rules.length === 0 || isGuarded(project) ? undefined : { at, message, fix: SYNC };
  }
  const files = driftedFiles(project, policy);
  const message = `The locks in ${someOf(files)} no longer match this policy. \`cerrojo sync --dry-run\` shows how.`;
  return files.length > 0 ? { at, message, fix: SYNC } : undefined;
}

const NO_FORCE = policyWith('deny = [{ effect = "push", force = true }]');

export const policyNotSynced = defineCheck({
  code: "policy-not-synced",
  severity: "warning",
  what: "The locks for cerrojo.toml were never written, or have been changed or removed since.",
  why: "The policy does nothing by itself. It is enforced by the hooks, permissions and instructions that `cerrojo sync` writes from it.",
  fix: "Run `cerrojo sync`, and commit what it writes.",
  find(project) {
    const policy = policyOf(project)?.policy;
    try {
      return [(policy && claimOn(project, policy)) ?? []].flat();
    } catch (error) {
      if (!policy || !(error instanceof UserError)) throw error;
      const message = `\`cerrojo sync\` cannot update the locks: ${error.message.replace(`${policy.root}/`, "")}`;
      return [{ at: startOf(policy.file), message, fix: "correct that, then run `cerrojo sync`." }];
    }
  },
  fires: {
    "never synced": NO_FORCE,
    "a rule added since": { ...NO_FORCE, ".cerrojo/installed.json": '{ "version": 1, "files": {} }' },
    "a record with a merge conflict": { ...NO_FORCE, ".cerrojo/installed.json": "<<<<<<< HEAD\n" },
  },
  quiet: {
    "a policy that only configures `check`": { "cerrojo.toml": "version = 1\n" },
    "the guard registered by hand": withHook("cerrojo guard", { files: NO_FORCE }),
  },
});
