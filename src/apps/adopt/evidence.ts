import { type Examples, examplesOf } from "../../analysis/adopt/examples.ts";
import type { Offer } from "../../analysis/adopt/offers.ts";
import { matchesToday } from "../../analysis/adopt/today.ts";
import { asPolicy } from "../../analysis/prove/rules.ts";
import type { Interruptions } from "../../analysis/review/result.ts";
import type { Host } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { ruleFrom } from "../../knowledge/policy/draft.ts";
import { POLICY_FILE, type Rule } from "../../knowledge/policy/policy.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { wouldInterrupt } from "../review/review-project.ts";
import type { Selection } from "../review/transcripts.ts";
import { type PastCommits, pastCommits } from "./past-commits.ts";

/** One or two commits may be slips. From this many on, the team does not keep the rule. */
const KEPT_BREAKING = 3;

/** Why a proposal is left for a person to choose. */
export type Doubt = "team-breaks-it" | "occasional" | "stops-its-advice" | "stops-nothing";

export interface Weighed extends Offer, Examples {
  readonly commits?: PastCommits;
  readonly doubt?: Doubt;
}

export interface Evidence extends Weighed {
  /** The tracked files that hold what it forbids. */
  readonly today?: readonly string[];
  /** What it would have done to the calls in the agents' transcripts. */
  readonly calls?: Interruptions;
}

const asRule = (root: string, { rule, from }: Offer): Rule => ruleFrom(rule, from ?? startOf(join(root, POLICY_FILE)));

function doubtOf(offer: Offer, { wrong }: Examples, commits: PastCommits | undefined): Doubt | undefined {
  // A rule that asks was kept if someone said yes, and a generator may change what nobody edits by hand.
  const canBeContradicted = !!offer.rule.deny?.length && !offer.isAboutHandEdits;
  const breaks = commits?.stopped.filter(({ isSince }) => isSince).length ?? 0;
  if (canBeContradicted && breaks >= KEPT_BREAKING) return "team-breaks-it";
  if (wrong.some(({ isStopped }) => isStopped)) return "stops-its-advice";
  if (offer.isOccasional) return "occasional";
  return wrong.length > 0 ? "stops-nothing" : undefined;
}

/** Each offer with as much evidence as decides whether it may be taken without a question. */
export function weighed(host: Host, root: string, offers: readonly Offer[]): Weighed[] {
  const drafts = offers.map((offer) => ({ offer, rule: asRule(root, offer), sentence: offer.from }));
  const history = pastCommits(host, root, drafts);
  return drafts.map(({ offer, rule }, index) => {
    const [examples, commits] = [examplesOf(host, root, rule), history[index]];
    return { ...offer, ...examples, commits, doubt: doubtOf(offer, examples, commits) };
  });
}

/** What each offer would stop: in examples, in today's code, in the last commits and in recorded calls. */
export function evidenceFor(host: Host, root: string, offers: readonly Offer[], selection?: Selection): Evidence[] {
  if (offers.length === 0) return [];
  const rules = offers.map((offer) => asRule(root, offer));
  const today = matchesToday(host, root, rules);
  const { byDraft } = wouldInterrupt(
    host,
    root,
    rules.map((rule) => asPolicy(root, [rule])),
    selection,
  );
  return weighed(host, root, offers).map((one, index) => {
    const all = byDraft[index];
    // The guard's own rules come with any policy.
    const isOwn = ({ rule }: { readonly rule: string }): boolean => rule === one.rule.id;
    const calls = all?.calls
      ? { ...all, stopped: all.stopped.filter(isOwn), cantTell: all.cantTell.filter(isOwn) }
      : undefined;
    return { ...one, today: today[index], calls };
  });
}
