import { confinedHost } from "../../../host/confined.ts";
import type { Host } from "../../../host/host.ts";
import { basename } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agents as allAgents } from "../../../knowledge/agents/all.ts";
import { type RuleDraft, slug, withUniqueIds } from "../../../knowledge/policy/draft.ts";
import type { EffectPattern } from "../../../knowledge/policy/policy.ts";
import { directivesIn, mapsToEffect } from "../../../knowledge/policy/prohibitions.ts";
import { ENV_TEMPLATES, stockRules } from "../../../knowledge/policy/stock.ts";
import { optionalRules } from "../../../knowledge/policy/stock-optional.ts";
import { gitignoreMatcher } from "../../../syntax/formats/gitignore.ts";
import type { Place } from "../../../syntax/formats/place.ts";
import { maskerFor } from "../../../syntax/formats/secrets.ts";
import { readMarkdown } from "../../../syntax/markdown/markdown.ts";
import { sameJson } from "../files/json.ts";
import { loadedAtStart } from "../locks/instructions.ts";
import { agentsInUse } from "../sync.ts";
import { stockFacts, taskFiles } from "./facts.ts";

/** A rule that `init` can write. `from` is the line of the team's own that it would bolt; a stock rule has none. */
export interface Offer {
  readonly rule: RuleDraft;
  readonly from?: Place;
  /** A stock rule that only a person's tick adds. */
  readonly isOptional?: boolean;
}

export interface Proposal {
  readonly agents: readonly Agent[];
  readonly offers: readonly Offer[];
}

function fromInstructions(host: Host, root: string): Offer[] {
  const files = new Set(
    allAgents.flatMap((agent) => loadedAtStart(host, root, agent).map(({ path }) => host.realPath(path) ?? path)),
  );
  return [...files].flatMap((file) => {
    const markdown = readMarkdown(host, file);
    return (markdown ? directivesIn(markdown, file) : []).filter(mapsToEffect).map(({ sentence, deny, ask, at }) => ({
      rule: { id: slug(sentence).split("-").slice(0, 5).join("-") || "rule", say: sentence, deny, ask },
      from: at,
    }));
  });
}

function fromDenyRules(host: Host, root: string): Offer[] {
  const session = { host: confinedHost(host, root), cwd: root };
  const rules = allAgents.flatMap((agent) => agent.locks.intendedRules?.(session) ?? []);
  return rules.map(({ at, ...rule }) => ({ rule, from: at }));
}

/** A wildcard such as `.env*` also fits `.env.example`, to which the stock rule sends agents. A template that is named stays closed. */
function sparingTemplates(pattern: EffectPattern): EffectPattern {
  const names = "paths" in pattern ? (pattern.paths?.map((path) => basename(path)) ?? []) : [];
  const fitsTemplate = gitignoreMatcher(names.filter((name) => name.includes("env")))(".env.example");
  if (!("paths" in pattern) || !fitsTemplate || names.some((name) => /example|sample|template|dist/.test(name)))
    return pattern;
  return { ...pattern, except: [...new Set([...(pattern.except ?? []), ...ENV_TEMPLATES])] };
}

const patternsOf = ({ deny = [], ask = [] }: RuleDraft): EffectPattern[] => [...deny, ...ask];

/** Whether all that `narrow` matches is matched by `wide`, as far as their fields show. */
const covers = (wide: EffectPattern, narrow: EffectPattern): boolean =>
  Object.entries(wide).every(([key, value]) => {
    const other: unknown = Reflect.get(narrow, key);
    if (key === "except" || value === undefined) return true;
    const plain = (item: unknown): string => String(item).replace(/^(\*\*)?\//, "");
    return Array.isArray(value) && Array.isArray(other)
      ? other.every((item) => value.map(plain).includes(plain(item)))
      : sameJson(value, other);
  });

/** The prohibitions in the team's own files that none of `rules` covers. */
export function ownOffers(host: Host, root: string, rules: readonly RuleDraft[]): Offer[] {
  const offers: Offer[] = [];
  const masker = maskerFor(host, root);
  for (const offer of [...fromDenyRules(host, root), ...fromInstructions(host, root)]) {
    // The policy is committed, so a rule that quotes a secret is not copied into it.
    if (!sameJson(masker.data(offer.rule), offer.rule)) continue;
    const known = [...rules, ...offers.map(({ rule }) => rule)];
    const wider = known.flatMap((rule) => (offer.rule.deny?.length ? (rule.deny ?? []) : patternsOf(rule)));
    if (!patternsOf(offer.rule).every((pattern) => wider.some((wide) => covers(wide, pattern)))) offers.push(offer);
  }
  const named = withUniqueIds(
    offers.map((offer) => ({ ...offer, id: offer.rule.id })),
    rules.map(({ id }) => id),
  );
  // "Never edit the lockfile" is about edits by hand. Without a way through, git's hooks would refuse the tool's own.
  const isAboutEdits = (rule: RuleDraft): boolean =>
    patternsOf(rule).every(({ effect }) => effect === "write" || effect === "change");
  const tasks = taskFiles(host, root);
  return named.map(({ id, rule, from }) => ({
    rule: {
      ...rule,
      id,
      deny: rule.deny?.map(sparingTemplates),
      ask: rule.ask?.map(sparingTemplates),
      ...(isAboutEdits(rule) && { unlessVia: tasks }),
    },
    from,
  }));
}

export function propose(host: Host, root: string): Proposal {
  const stock = stockRules(stockFacts(host, root));
  return {
    agents: agentsInUse(host, root),
    offers: [
      ...stock.map((rule) => ({ rule })),
      ...optionalRules.map((rule) => ({ rule, isOptional: true })),
      ...ownOffers(host, root, stock),
    ],
  };
}
