import type { Host } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { isInside } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { type BindingPolicy, bindingPolicies, policiesAround } from "../../knowledge/policy/binding.ts";
import { type RuleDraft, ruleFrom } from "../../knowledge/policy/draft.ts";
import { describeErrors } from "../../knowledge/policy/load.ts";
import type { Policy, Rule } from "../../knowledge/policy/policy.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { newOffers, type Offer, sentenceOffers } from "../adopt/offers.ts";
import { tried } from "../adopt/trial/trial.ts";
import { writtenRules as rulesInProse } from "../adopt/written-rules.ts";
import { openProject } from "../checks/project.ts";
import { stockFacts } from "../install/init/facts.ts";
import { missingStock } from "../install/init/packs.ts";
import { ownProhibitions, propose } from "../install/init/proposal.ts";
import { withoutLocks } from "../install/sync.ts";
import { asPolicy } from "../prove/rules.ts";
import type { Review, ReviewedRule } from "./result.ts";

/** The rules by which recorded calls are judged. */
export interface Standard {
  readonly root: string;
  readonly basis: Review["basis"];
  /** What would interrupt an agent. */
  readonly policies: readonly Policy[];
  /** Those of subfolders, which judge only what a call does there. */
  readonly below: readonly Policy[];
  /** What the team wrote and no policy holds, and stock rules that it has yet to consider. Such a rule can be broken, but interrupts nobody. */
  readonly unlocked: readonly Rule[];
  /** Those of `unlocked` that stand in a skill or a scoped rule. They bind only an agent that was given them. */
  readonly occasional: readonly Rule[];
  readonly rules: readonly ReviewedRule[];
  /** The team's own prohibitions that `locked` does not cover. This is where `review` learns of sentences. */
  readonly writtenRules: (locked: readonly Rule[]) => Rule[];
}

const ruleOf = (root: string, { rule, from }: Offer): Rule => ruleFrom(rule, from ?? startOf(root));
const described = ({ id, say, at }: Rule, source: ReviewedRule["source"]): ReviewedRule =>
  source === "stock" ? { id, say, source } : { id, say, source, at };

const SOURCES: readonly ReviewedRule["source"][] = ["policy", "written", "stock"];

/** A call that meets several rules is filed under the lowest rank: the policy's, else the team's own, else the stock rule. */
export function ranking(rules: readonly ReviewedRule[]): (match: { readonly rule: Rule }) => number {
  const sources = new Map(rules.map(({ id, source }) => [id, source]));
  return ({ rule }) => SOURCES.indexOf(sources.get(rule.id) ?? "stock");
}

/** Rules that are in no file yet, as a policy. */
export const draftPolicy = (root: string, rules: readonly RuleDraft[]): Policy =>
  asPolicy(
    root,
    rules.map((rule) => ruleOf(root, { rule })),
  );

/** The trial reads all the code, so one run of it serves every question. */
function writtenRulesIn(host: Host, root: string): Standard["writtenRules"] {
  const bare = lazy(() => withoutLocks(host, root));
  const prohibitions = lazy(() => ownProhibitions(bare(), root, tried));
  return (locked) => newOffers(bare(), root, prohibitions(), locked).map((offer) => ruleOf(root, offer));
}

function occasionalRules(host: Host, root: string, others: readonly Rule[]): Rule[] {
  const project = openProject(withoutLocks(host, root), root);
  const written = rulesInProse(project).map((one) => ({
    ...one,
    draft: one.isOccasional ? one.draft : one.whileLoaded,
  }));
  return sentenceOffers(project, written, others).map((offer) => ruleOf(root, offer));
}

function sound({ policy, errors }: BindingPolicy): Policy {
  if (!policy) throw new UserError(describeErrors(errors));
  return policy;
}

/** The project's policies or, where it has none, all that `init --adopt` would write. `draft` replaces its file. */
function standingRules(
  host: Host,
  root: string,
  writtenRules: Standard["writtenRules"],
  draft?: Policy,
): Omit<Standard, "occasional" | "writtenRules"> {
  const policies = bindingPolicies(host, [root], undefined, draft).map(sound);
  const below = policiesAround(host, root).flatMap(({ policy }) =>
    policy && policy.root !== root && isInside(root, policy.root) ? policy : [],
  );
  const locked = [...policies, ...below].flatMap(({ rules }) => rules);
  const rules = locked.map((rule) => described(rule, "policy"));
  const own = policies.find((policy) => policy.root === root && !policy.level);
  if (own) {
    const written = writtenRules(locked);
    // A policy that `adopt` started says nothing yet about the stock rules, so their breaks are still worth knowing.
    const isAdoptedOnly = !draft && own.rules.length > 0 && own.rules.every(({ from }) => from !== undefined);
    const stock = (isAdoptedOnly ? missingStock(own, stockFacts(host, root)) : []).map((rule) =>
      ruleOf(root, { rule }),
    );
    rules.push(...written.map((rule) => described(rule, "written")), ...stock.map((rule) => described(rule, "stock")));
    return { root, basis: draft ? "draft" : "policy", policies, below, unlocked: [...written, ...stock], rules };
  }
  const offers = propose(host, root, tried).offers.filter(
    ({ rule, isOptional }) => !isOptional && !locked.some(({ id }) => id === rule.id),
  );
  const proposal = asPolicy(
    root,
    offers.map((offer) => ruleOf(root, offer)),
  );
  rules.push(...offers.map((offer) => described(ruleOf(root, offer), offer.from ? "written" : "stock")));
  return { root, basis: "proposal", policies: [proposal, ...policies], below, unlocked: [], rules };
}

export function standardFor(host: Host, root: string, draft?: Policy): Standard {
  const writtenRules = writtenRulesIn(host, root);
  const standing = standingRules(host, root, writtenRules, draft);
  const { policies, below, unlocked, rules } = standing;
  const others = [...[...policies, ...below].flatMap((policy) => policy.rules), ...unlocked];
  const occasional = occasionalRules(host, root, others);
  return {
    ...standing,
    writtenRules,
    occasional,
    unlocked: [...unlocked, ...occasional],
    rules: [...rules, ...occasional.map((rule) => described(rule, "written"))],
  };
}
