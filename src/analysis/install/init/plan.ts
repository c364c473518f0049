import type { FileEdit } from "../../../host/file-edit.ts";
import { type Host, readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { RuleDraft } from "../../../knowledge/policy/draft.ts";
import { requirePolicy } from "../../../knowledge/policy/load.ts";
import { POLICY_FILE, type Policy } from "../../../knowledge/policy/policy.ts";
import { listToToml, policyToToml, ruleToToml } from "../../../knowledge/policy/to-toml.ts";
import { lineEnding } from "../../../syntax/formats/text-edit.ts";
import { withValue } from "../../../syntax/formats/toml-edit.ts";
import { withEdits } from "../edits.ts";
import { appended } from "../files/marked.ts";
import type { GuardFiles } from "../locks/launcher.ts";
import { gapNotices, instructionGap } from "../one-source.ts";
import { combined, noticesOnly, type Plan } from "../plan.ts";
import { lockedAgents, planEditsThenSync, withoutLocks } from "../sync.ts";
import { stockFacts } from "./facts.ts";
import { withPacks } from "./packs.ts";
import { productionOffer } from "./production-offer.ts";
import { refusedTaskNotices } from "./refused-tasks.ts";
import { starterInstructions } from "./starter.ts";

export interface Answers {
  readonly agents: readonly Agent[];
  readonly rules: readonly RuleDraft[];
  readonly mode: Policy["mode"];
  /** Moves the project's instructions to the file that every agent loads. */
  readonly shareInstructions?: boolean;
}

function planRules(
  host: Host,
  root: string,
  edits: readonly FileEdit[],
  rules: readonly RuleDraft[],
  guard: GuardFiles,
  sharesInstructions = false,
): Plan {
  const edited = withEdits(host, edits);
  const policy = requirePolicy(edited, root);
  const bare = withoutLocks(edited, root);
  const gap = instructionGap(bare, root, lockedAgents(bare, policy));
  const moves = sharesInstructions ? gap?.edits : undefined;
  const plan = planEditsThenSync(host, root, [...edits, ...(moves ?? [])], guard);
  return combined(plan, noticesOnly([...refusedTaskNotices(host, policy, rules), ...(moves ? [] : gapNotices(gap))]));
}

/** The first instructions and the policy, and then all that `sync` makes of them. */
export function planInit(host: Host, root: string, answers: Answers, guard: GuardFiles): Plan {
  const { agents, rules, mode, shareInstructions } = answers;
  const text = policyToToml({
    agents: agents.map(({ name }) => name),
    mode,
    ...withPacks(rules, stockFacts(host, root)),
  });
  const policy: FileEdit = { kind: "write", path: join(root, POLICY_FILE), text };
  const plan = planRules(
    host,
    root,
    [...starterInstructions(host, root, agents), policy],
    rules,
    guard,
    shareInstructions,
  );
  return combined(plan, noticesOnly(productionOffer(host, root)));
}

/** The policy's text with these top-level lists, except those that it has already. */
function withSettings(text: string, settings: Readonly<Record<string, readonly unknown[] | undefined>>): string {
  const lacks = (key: string): boolean => withValue(text, key, undefined) === text;
  // Each goes in below the first line, so the last goes in first.
  return Object.entries(settings).reduceRight(
    (edited, [key, value]) =>
      value?.length && lacks(key)
        ? withValue(edited, key, listToToml(key, value).replaceAll("\n", lineEnding(text)))
        : edited,
    text,
  );
}

/** More rules for a policy that exists, and then the same. `stock` rules are written as the packs that hold them. */
export function planAdditions(
  host: Host,
  { file, root }: Policy,
  rules: readonly RuleDraft[],
  guard: GuardFiles,
  { stock = [], sharesInstructions = false }: { stock?: readonly RuleDraft[]; sharesInstructions?: boolean } = {},
): Plan {
  const before = readText(host, file) ?? "";
  const packed = stock.length > 0 ? withPacks(stock, stockFacts(host, root)) : { rules: [], settings: {} };
  const added = [...packed.rules, ...rules].map((rule) =>
    ruleToToml(rule).trimEnd().replaceAll("\n", lineEnding(before)),
  );
  const text = added.reduce(appended, withSettings(before, packed.settings));
  const edits: FileEdit[] = text === before ? [] : [{ kind: "write", path: file, text }];
  return planRules(host, root, edits, [...stock, ...rules], guard, sharesInstructions);
}
