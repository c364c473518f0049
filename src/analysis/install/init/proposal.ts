import { confinedHost } from "../../../host/confined.ts";
import type { Host } from "../../../host/host.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agents as allAgents } from "../../../knowledge/agents/all.ts";
import type { RuleDraft } from "../../../knowledge/policy/draft.ts";
import { stockRules } from "../../../knowledge/policy/stock.ts";
import { optionalRules } from "../../../knowledge/policy/stock-optional.ts";
import { newOffers, type Offer, offersOf } from "../../adopt/offers.ts";
import { type WrittenRule, writtenRules } from "../../adopt/written-rules.ts";
import { openProject, type Project } from "../../checks/project.ts";
import { agentsInUse } from "../sync.ts";
import { stockFacts } from "./facts.ts";

export interface Proposal {
  readonly agents: readonly Agent[];
  readonly offers: readonly Offer[];
}

function fromDenyRules(host: Host, root: string): Offer[] {
  const session = { host: confinedHost(host, root), cwd: root };
  const rules = allAgents.flatMap((agent) => agent.locks.intendedRules?.(session) ?? []);
  return rules.map(({ at, ...rule }) => ({ rule, from: at }));
}

/** `tried` reads all the code, so `test` and the lab, whose snapshot would come to hold it, go without. */
type Trial = (project: Project, written: readonly WrittenRule[]) => readonly WrittenRule[];

/** The prohibitions in the team's own files that always hold. */
export function ownProhibitions(host: Host, root: string, trial?: Trial): Offer[] {
  const project = openProject(host, root);
  const read = writtenRules(project).filter(({ isOccasional }) => !isOccasional);
  const written = trial?.(project, read) ?? read;
  return [...fromDenyRules(host, root), ...offersOf(written)];
}

/** Those of the team's own prohibitions that none of `rules` covers. */
export const ownOffers = (host: Host, root: string, rules: readonly RuleDraft[], trial?: Trial): Offer[] =>
  newOffers(host, root, ownProhibitions(host, root, trial), rules);

export function propose(host: Host, root: string, trial?: Trial): Proposal {
  const stock = stockRules(stockFacts(host, root));
  return {
    agents: agentsInUse(host, root),
    offers: [
      ...stock.map((rule) => ({ rule })),
      ...optionalRules.map((rule) => ({ rule, isOptional: true })),
      ...ownOffers(host, root, stock, trial),
    ],
  };
}
