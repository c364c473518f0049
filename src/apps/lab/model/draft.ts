import type { Offer } from "../../../analysis/adopt/offers.ts";
import { withEdits } from "../../../analysis/install/edits.ts";
import { stockFacts } from "../../../analysis/install/init/facts.ts";
import { withPacks } from "../../../analysis/install/init/packs.ts";
import { propose } from "../../../analysis/install/init/proposal.ts";
import { editsOf, type Plan } from "../../../analysis/install/plan.ts";
import { agentsInUse, planSync } from "../../../analysis/install/sync.ts";
import { planUninstall } from "../../../analysis/install/uninstall.ts";
import { type Host, readText } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { dirname, join } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { draftedPolicy, policyFiles } from "../../../knowledge/policy/load.ts";
import { POLICY_FILE, type Policy, type PolicyError } from "../../../knowledge/policy/policy.ts";
import { stockRules } from "../../../knowledge/policy/stock.ts";
import { policyToToml } from "../../../knowledge/policy/to-toml.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";

/** The policy that the editor opens on: the repository's own, or else the one that `init --yes` would write. */
export interface Draft {
  readonly file: string;
  readonly text: string;
  /** Reading the rules of the instructions is slow, so it waits until they are shown. */
  offers(): readonly Offer[];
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

type Folders = Pick<Snapshot, "cwd" | "root">;

export const draftFile = (host: Host, { cwd, root }: Folders): string =>
  policyFiles(host, cwd)[0] ?? join(root, POLICY_FILE);

export function firstDraft(host: Host, folders: Folders): Draft {
  const file = draftFile(host, folders);
  const root = dirname(file);
  function proposed(): string {
    const facts = stockFacts(host, root);
    const agents = agentsInUse(host, root).map(({ name }) => name);
    return policyToToml({ agents, ...withPacks(stockRules(facts), facts) });
  }
  return { file, text: readText(host, file) ?? proposed(), offers: lazy(() => propose(host, root).offers) };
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
