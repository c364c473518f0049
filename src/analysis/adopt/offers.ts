import type { Host } from "../../host/host.ts";
import { basename } from "../../host/paths.ts";
import { type RuleDraft, withUniqueIds } from "../../knowledge/policy/draft.ts";
import { ANY_SCRIPT, type EffectPattern, patternsOf } from "../../knowledge/policy/policy.ts";
import { BY_A_TOOL } from "../../knowledge/policy/prohibitions/wording.ts";
import { ENV_TEMPLATES } from "../../knowledge/policy/stock.ts";
import { gitignoreMatcher } from "../../syntax/formats/gitignore.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { maskerFor } from "../../syntax/formats/secrets.ts";
import type { Project } from "../checks/project.ts";
import { sameJson } from "../install/files/json.ts";
import { taskFiles } from "../install/init/facts.ts";
import { rulesCovering } from "./covers.ts";
import type { WrittenRule } from "./written-rules.ts";

/** A rule that can be added to the policy. `from` is the line of the team's own that it would lock; a stock rule has none. */
export interface Offer {
  readonly rule: RuleDraft;
  readonly from?: Place;
  /** A stock rule that only a person's tick adds. */
  readonly isOptional?: boolean;
  /** The agent has the sentence only at times, and the lock would hold always. */
  readonly isOccasional?: boolean;
  /** A tool is meant to change the files, so a commit that changes them breaks nothing. */
  readonly isAboutHandEdits?: boolean;
}

/** A wildcard such as `.env*` also fits `.env.example`, to which the stock rule sends agents. A template that is named stays closed. */
function sparingTemplates(pattern: EffectPattern): EffectPattern {
  const names = "paths" in pattern ? (pattern.paths?.map((path) => basename(path)) ?? []) : [];
  const fitsTemplate = gitignoreMatcher(names.filter((name) => name.includes("env")))(".env.example");
  if (!("paths" in pattern) || !fitsTemplate || names.some((name) => /example|sample|template|dist/.test(name)))
    return pattern;
  return { ...pattern, except: [...new Set([...(pattern.except ?? []), ...ENV_TEMPLATES])] };
}

/** "Never edit the lockfile" is about edits by hand. Without a way through, git's hooks would refuse the tool's own. */
function isAboutEdits(rule: RuleDraft): boolean {
  const effects = patternsOf(rule).flatMap(({ effect }) => (effect === "create" ? [] : effect));
  return effects.length > 0 && effects.every((effect) => effect === "write" || effect === "change");
}

/** "Never create a migration by hand" also leaves the job to a tool. */
const leavesItToATool = (rule: RuleDraft, text: string): boolean =>
  isAboutEdits(rule)
    ? BY_A_TOOL.test(text)
    : patternsOf(rule).every(({ effect }) => effect === "create") && /manual|by hand/i.test(text);

/** These do the same harm whoever starts them. A build script's `rm -rf dist` or `git add -A` does none. */
const HARMFUL =
  /^(?:git (?!add)|gh\b|sudo\b)|publish|deploy|release|apply|destroy|reset|push|migrat|dev$|\b(?:down|drop|delete|prune|purge|wipe|flush)/;

/** "Never run `go test`" and "Use pnpm, not npm" are about what the agent types. The team's own scripts may still do it. */
const isAboutHabits = (rule: RuleDraft): boolean =>
  rule.from !== undefined &&
  patternsOf(rule).every(
    (pattern) => pattern.effect === "run" && !!pattern.commands?.every((command) => !HARMFUL.test(command)),
  );

/** The offers that neither `rules` nor an earlier offer covers, each with an id of its own. */
export function newOffers(
  host: Host,
  root: string,
  candidates: readonly Offer[],
  rules: readonly RuleDraft[],
): Offer[] {
  const offers: Offer[] = [];
  const masker = maskerFor(host, root);
  // An offer that needs a person's choice must not hide one that does not.
  for (const offer of candidates.toSorted((a, b) => Number(!!a.isOccasional) - Number(!!b.isOccasional))) {
    // The policy is committed, so a rule that quotes a secret is not copied into it.
    if (!sameJson(masker.data(offer.rule), offer.rule)) continue;
    if (!rulesCovering(offer.rule, [...rules, ...offers.map(({ rule }) => rule)])) offers.push(offer);
  }
  const named = withUniqueIds(
    offers.map((offer) => ({ ...offer, id: offer.rule.id })),
    rules.map(({ id }) => id),
  );
  const tasks = taskFiles(host, root);
  // A generator or a wrapper may be any of the team's scripts, and git's hooks must let its output through.
  const viaOf = (rule: RuleDraft, { isAboutHandEdits }: Pick<Offer, "isAboutHandEdits">): readonly string[] =>
    isAboutHandEdits || isAboutHabits(rule) ? [ANY_SCRIPT] : isAboutEdits(rule) ? tasks : (rule.unlessVia ?? []);
  return named.map(({ id, rule, ...offer }) => ({
    ...offer,
    rule: {
      ...rule,
      id,
      deny: rule.deny?.map(sparingTemplates),
      ask: rule.ask?.map(sparingTemplates),
      unlessVia: viaOf(rule, offer),
    },
  }));
}

export const offersOf = (written: readonly WrittenRule[]): Offer[] =>
  written.flatMap(({ draft, directive: { at, block }, isOccasional, objection }) =>
    draft && !objection
      ? { rule: draft, from: at, isOccasional, isAboutHandEdits: leavesItToATool(draft, block.text) }
      : [],
  );

/** Proposals for those of `written` that none of `rules` covers. */
export const sentenceOffers = (
  { host, root }: Project,
  written: readonly WrittenRule[],
  rules: readonly RuleDraft[],
): Offer[] => newOffers(host, root, offersOf(written), rules);
