import type { Effect } from "../../effects/effect.ts";
import type { Host } from "../../host/host.ts";
import { dirname, join } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { EXTENSION_FOLDERS } from "../../knowledge/agents/all.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { ruleFrom } from "../../knowledge/policy/draft.ts";
import { judgeEffects } from "../../knowledge/policy/judge.ts";
import { describeErrors, loadPolicy, readPolicy } from "../../knowledge/policy/load.ts";
import { POLICY_FILE, type Policy, type PolicyError, type Rule } from "../../knowledge/policy/policy.ts";
import { subfolderPolicyFiles } from "../../knowledge/policy/reached.ts";
import type { Match } from "../../knowledge/policy/verdict.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { findSecrets } from "../../syntax/formats/secrets.ts";
import { ownOffers } from "../install/init/proposal.ts";

/** The rules that `test` tries. */
export interface RuleSet {
  readonly root: string;
  readonly rules: readonly Rule[];
  /** What the guard, git's hooks and CI enforce. Absent where the rules are only what the team's files intend. */
  readonly policy?: Policy;
  /** Where the agent starts, if above `root`. */
  readonly start?: string;
}

/** The rules in the form that the judge takes, whether or not anything enforces them. */
export const asPolicy = (root: string, rules: readonly Rule[]): Policy => ({
  ...{ file: join(root, POLICY_FILE), root, rules, agents: [], mode: "enforce", unknown: "pass" },
  ...{ check: { ignore: [] }, notes: { stores: [] } },
});

/** The rules of the project at `root` that these effects break, whatever enforces them. */
export const breaches = (
  { host, cwd }: Pick<Session, "host" | "cwd">,
  root: string,
  rules: readonly Rule[],
  effects: readonly Effect[],
): Match[] =>
  judgeEffects(asPolicy(root, rules), effects, { host, cwd, findSecrets }).matches.filter(({ excused }) => !excused);

/** The policy's rules or, with no policy, the intent of the `deny` rules and prohibitions. A broken policy throws. */
export function rulesToTest(host: Host, folder: string): RuleSet {
  const loaded = loadPolicy(host, folder);
  if (loaded?.errors) throw new UserError(describeErrors(loaded.errors));
  if (loaded) return { root: loaded.policy.root, rules: loaded.policy.rules, policy: loaded.policy };
  const root = EXTENSION_FOLDERS.some((name) => host.stat(join(folder, name)))
    ? folder
    : (host.repository(folder)?.root ?? folder);
  return { root, rules: ownOffers(host, root, []).map(({ rule, from }) => ruleFrom(rule, from ?? startOf(root))) };
}

/** The folders below `top` that have a policy of their own. */
export const policyFolders = (host: Host, top: string): string[] => subfolderPolicyFiles(host, top).map(dirname);

/**
 * The rules of a subfolder's policy: none if it is missing or broken. Where `top` has a policy, its guard enforces
 * them, so the agent starts there. Otherwise the subfolder is a project by itself.
 */
export function subfolderRules(host: Host, top: string, root: string): RuleSet & { readonly error?: PolicyError } {
  const file = join(root, POLICY_FILE);
  const { policy, errors } = host.stat(file) ? readPolicy(host, file) : {};
  const start = host.stat(join(top, POLICY_FILE)) ? top : root;
  return { root, start, rules: policy?.rules ?? [], policy, error: errors?.[0] };
}
