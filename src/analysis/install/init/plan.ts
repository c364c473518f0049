import type { FileEdit } from "../../../host/file-edit.ts";
import { type Host, readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { RuleDraft } from "../../../knowledge/policy/draft.ts";
import { requirePolicy } from "../../../knowledge/policy/load.ts";
import { POLICY_FILE, type Policy } from "../../../knowledge/policy/policy.ts";
import { policyToToml, ruleToToml } from "../../../knowledge/policy/to-toml.ts";
import { lineEnding } from "../../../syntax/formats/text-edit.ts";
import { withEdits } from "../edits.ts";
import { appended } from "../files/marked.ts";
import type { GuardFiles } from "../locks/launcher.ts";
import { combined, noticesOnly, type Plan } from "../plan.ts";
import { planEditsThenSync } from "../sync.ts";
import { stockFacts } from "./facts.ts";
import { withPacks } from "./packs.ts";
import { productionOffer } from "./production-offer.ts";
import { refusedTaskNotices } from "./refused-tasks.ts";
import { starterInstructions } from "./starter.ts";

export interface Answers {
  readonly agents: readonly Agent[];
  readonly rules: readonly RuleDraft[];
  readonly mode: Policy["mode"];
}

function planRules(
  host: Host,
  root: string,
  edits: readonly FileEdit[],
  rules: readonly RuleDraft[],
  guard: GuardFiles,
): Plan {
  const plan = planEditsThenSync(host, root, edits, guard);
  const policy = requirePolicy(withEdits(host, edits), root);
  return combined(plan, noticesOnly(refusedTaskNotices(host, policy, rules)));
}

/** The first instructions and the policy, and then all that `sync` makes of them. */
export function planInit(host: Host, root: string, { agents, rules, mode }: Answers, guard: GuardFiles): Plan {
  const text = policyToToml({
    agents: agents.map(({ name }) => name),
    mode,
    ...withPacks(rules, stockFacts(host, root)),
  });
  const policy: FileEdit = { kind: "write", path: join(root, POLICY_FILE), text };
  const plan = planRules(host, root, [...starterInstructions(host, root, agents), policy], rules, guard);
  return combined(plan, noticesOnly(productionOffer(host, root)));
}

/** More rules at the end of a policy that exists, and then the same. */
export function planAdditions(
  host: Host,
  { file, root }: Policy,
  rules: readonly RuleDraft[],
  guard: GuardFiles,
): Plan {
  const before = readText(host, file) ?? "";
  const added = rules.map((rule) => ruleToToml(rule).trimEnd().replaceAll("\n", lineEnding(before)));
  const edits: FileEdit[] =
    rules.length > 0 ? [{ kind: "write", path: file, text: added.reduce(appended, before) }] : [];
  return planRules(host, root, edits, rules, guard);
}
