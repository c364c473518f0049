import type { Action } from "../../effects/action.ts";
import { PastLimit } from "../../effects/context.ts";
import type { Effect, Step } from "../../effects/effect.ts";
import { effectsOf } from "../../effects/effects-of.ts";
import { committedText } from "../../host/git-facts.ts";
import { type Host, readDecoded } from "../../host/host.ts";
import { shortPath } from "../../host/paths.ts";
import { plainText } from "../../host/text.ts";
import type { Matcher } from "./effect-module.ts";
import { candidatesAmong, matcherOf } from "./match.ts";
import { ownMatches } from "./own-rules.ts";
import { pathSet } from "./path-set.ts";
import type { Policy, Rule } from "./policy.ts";
import { refusalOf } from "./refusal.ts";
import { requirementMatcher } from "./requirement.ts";
import { type RuleFolders, ruleFoldersOf } from "./rule-folders.ts";
import type { Hit, JudgeContext, Match, Verdict } from "./verdict.ts";

/** Compares content, since `git update-index --assume-unchanged` hides a change from `git status`. */
function isAsCommitted(host: Host, { script, rewritten }: Step): boolean {
  if (script === undefined) return true;
  const committed = rewritten ? undefined : committedText(host.repository(script), script);
  const now = readDecoded(host, script);
  return committed !== undefined && now !== undefined && plainText(committed) === plainText(now);
}

/** Whether the effect comes from an `unless-via` script, with that script and all that it calls unchanged. */
export function goesViaAllowedScript(rule: Rule, { chain }: Effect, ruleFolders: RuleFolders): boolean {
  if (rule.unlessVia.length === 0) return false;
  const scripts = pathSet(rule.unlessVia, ruleFolders);
  const from = chain.findLastIndex(({ script }) => script !== undefined && scripts.has(script));
  return from !== -1 && chain.slice(from).every((step) => isAsCommitted(ruleFolders.host, step));
}

const weight = ({ excused, answer, doubt }: Match): number => (excused ? 0 : answer === "deny" ? 3 : doubt ? 1 : 2);

/** A folder is listed only when a rule asks, so its size may turn out to be past the limit only now. */
function withinLimits(matcher: Matcher, effect: Effect, { cwd }: JudgeContext): Hit | undefined {
  try {
    return matcher(effect);
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    return {
      what: "path" in effect ? `${effect.kind} ${shortPath(effect.path, cwd)}` : effect.kind,
      doubt: `it was not followed (${error.message})`,
    };
  }
}

/** The strictest match of each rule, and one that `unless-via` excuses. A policy may have hundreds of rules. */
function ruleMatches(
  policy: Policy,
  effects: readonly Effect[],
  ruleFolders: RuleFolders,
  context: JudgeContext,
): Match[] {
  const candidatesFor = candidatesAmong(effects);
  const [counted, viaScript] = [new Map<Rule, Match>(), new Map<Rule, Match>()];

  function tryOn(some: readonly Effect[], matcher: Matcher, rule: Rule, wanted: Match["answer"]): void {
    for (const effect of some) {
      const strictest = counted.get(rule);
      const hit = strictest?.answer === "deny" ? undefined : withinLimits(matcher, effect, context);
      if (!hit) continue;
      const match: Match = { ...hit, rule, effect, answer: hit.doubt ? "ask" : wanted };
      if (goesViaAllowedScript(rule, effect, ruleFolders))
        viaScript.set(rule, viaScript.get(rule) ?? { ...match, excused: "unless-via" });
      else if (!strictest || weight(match) > weight(strictest)) counted.set(rule, match);
    }
  }

  function tryPatterns(rule: Rule, wanted: "deny" | "ask"): void {
    for (const pattern of rule[wanted]) {
      const some = candidatesFor(pattern.effect);
      if (some.length > 0) tryOn(some, matcherOf(pattern, ruleFolders, context), rule, wanted);
    }
  }

  for (const rule of policy.rules) {
    tryPatterns(rule, "deny");
    for (const one of rule.require) tryOn(effects, requirementMatcher(one, context, ruleFolders), rule, "deny");
    tryPatterns(rule, "ask");
  }
  const excepted = (match: Match): Match =>
    context.excepted?.has(match.rule.id) ? { ...match, excused: "exception" } : match;
  const all = [...[...counted.values()].map(excepted), ...viaScript.values()];
  return all.sort((a, b) => policy.rules.indexOf(a.rule) - policy.rules.indexOf(b.rule));
}

function verdictOf(policy: Policy, effects: readonly Effect[], found: Match[], context: JudgeContext): Verdict {
  const seen = new Set<string>();
  const matches = found
    .sort((a, b) => weight(b) - weight(a))
    .filter(({ rule, excused }) => !seen.has(`${rule.id} ${excused}`) && seen.add(`${rule.id} ${excused}`));
  const counted = matches.filter((match) => !match.excused);
  return { effects, matches, [policy.mode === "watch" ? "watched" : "refusal"]: refusalOf(counted, policy, context) };
}

/** Judges effects by the policy's own rules alone: for git hooks and CI, which know what is committed or pushed. */
export function judgeEffects(policy: Policy, effects: readonly Effect[], context: JudgeContext): Verdict {
  const ruleFolders = context.ruleFoldersAt?.(policy.root) ?? ruleFoldersOf(context.host, policy.root);
  const matches = ruleMatches(policy, effects, ruleFolders, context);
  return verdictOf(policy, effects, matches, context);
}

/** Judges one tool call by one policy's rules, and by the guard's own. */
export function judge(
  policy: Policy,
  actions: readonly Action[],
  context: JudgeContext,
  effects: readonly Effect[] = effectsOf(context.host, context.cwd, actions, policy.programs),
): Verdict {
  const ruleFolders = context.ruleFoldersAt?.(policy.root) ?? ruleFoldersOf(context.host, policy.root);
  const matches = [
    ...ruleMatches(policy, effects, ruleFolders, context),
    ...ownMatches(policy, actions, effects, ruleFolders, context),
  ];
  return verdictOf(policy, effects, matches, context);
}
