import type { Offer } from "../../../analysis/adopt/offers.ts";
import { withEdits } from "../../../analysis/install/edits.ts";
import { appended } from "../../../analysis/install/files/marked.ts";
import { propose } from "../../../analysis/install/init/proposal.ts";
import { editsOf, type Plan } from "../../../analysis/install/plan.ts";
import { planSync } from "../../../analysis/install/sync.ts";
import { planUninstall } from "../../../analysis/install/uninstall.ts";
import { type Host, readText } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { RuleDraft } from "../../../knowledge/policy/draft.ts";
import { draftedPolicy, policyFiles } from "../../../knowledge/policy/load.ts";
import { POLICY_FILE, type Policy, type PolicyError } from "../../../knowledge/policy/policy.ts";
import { policyToToml, ruleToToml } from "../../../knowledge/policy/to-toml.ts";
import { startOf } from "../../../syntax/formats/place.ts";

/** The policy that the editor opens on: the repository's own, or else the one that `init --yes` would write. */
export interface Draft {
  readonly file: string;
  readonly text: string;
  readonly offers: readonly Offer[];
}

/** The repository as it would be with a policy saved and `sync` run. */
export interface SoundDraft {
  readonly text: string;
  readonly policy: Policy;
  readonly plan: Plan;
  readonly host: Host;
  /** The repository with none of what `sync` writes, or wrote before. */
  bare(): Host;
  readonly errors?: undefined;
}

export type Synced = SoundDraft | { readonly policy?: undefined; readonly errors: readonly PolicyError[] };

const GUARD_FILES = { "guard.cjs": "// `cerrojo sync` writes the guard's program here.\n" };

export function firstDraft(host: Host, cwd: string, root: string): Draft {
  const file = policyFiles(host, cwd)[0] ?? join(root, POLICY_FILE);
  const { agents, offers } = propose(host, join(file, ".."));
  const rules = offers.filter(({ from }) => !from).map(({ rule }) => rule);
  return {
    file,
    offers,
    text: readText(host, file) ?? policyToToml({ agents: agents.map(({ name }) => name), rules }),
  };
}

/** `agents` replaces those that the text names. */
export function withPolicy(base: Host, file: string, text: string, agents?: readonly Agent[]): Synced {
  const loaded = draftedPolicy(base, file, text);
  if (!loaded.policy) return loaded;
  const policy = { ...loaded.policy, agents: agents?.map(({ name }) => name) ?? loaded.policy.agents };
  const saved = withEdits(base, [{ kind: "write", path: file, text }]);
  const bare = lazy(() => withEdits(base, editsOf(planUninstall(base, policy.root))));
  try {
    const plan = planSync(saved, policy, GUARD_FILES);
    return { text, policy, plan, bare, host: withEdits(saved, editsOf(plan)) };
  } catch (error) {
    if (error instanceof UserError) return { errors: [{ at: startOf(file), message: error.message }] };
    throw error;
  }
}

export const withRule = (text: string, rule: RuleDraft): string => appended(text, ruleToToml(rule).trimEnd());

/** Takes out the table that starts at `line`, and leaves the comments that lead to the next one. */
export function withoutRule(text: string, line: number): string {
  const lines = text.split("\n");
  const next = lines.findIndex((each, index) => index >= line && /^\s*\[(\[rule\]|(?!\[?rule\.)\w)/.test(each));
  let end = next === -1 ? lines.length : next;
  while (next !== -1 && lines[end - 1]?.startsWith("#")) end--;
  return lines.toSpliced(line - 1, end - line + 1).join("\n");
}

export const withAgents = (text: string, names: readonly string[]): string =>
  text.replace(/^([ \t]*agents[ \t]*=[ \t]*)\[[^\]]*\]/m, `$1[${names.map((name) => `"${name}"`).join(", ")}]`);
