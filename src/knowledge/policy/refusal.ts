import { describeChain } from "../../effects/describe.ts";
import { join, shortPath } from "../../host/paths.ts";
import { placeOfRule } from "./levels.ts";
import { isOwnRule } from "./own-rules.ts";
import type { Policy, Rule } from "./policy.ts";
import type { JudgeContext, Match, Refusal } from "./verdict.ts";

const MAX_RULES_SHOWN = 3;
const MAX_QUOTED = 400;

export const NO_PERSON = "This needs a person's approval, and a question would not reach one here.";

/** It cuts between words, since half a secret is no longer recognised as one. */
export const clipped = (text: string, length = MAX_QUOTED): string =>
  text.length <= length ? text : `${text.slice(0, Math.max(0, text.lastIndexOf(" ", length)))} …`;

/** The lines that end each report of a broken rule. `showNote` is given a note's path from the policy's folder. */
export const adviceOf = ({ because, instead, note }: Rule, showNote = (path: string): string => path): string[] =>
  [
    because && `Because: ${because}`,
    instead && `Instead: ${instead}`,
    note && `More: ${/^\w+:\/\//.test(note) ? note : showNote(note)}`,
  ].filter((line): line is string => Boolean(line));

/** What an earlier rule's lines say of the call is not said again. */
function describeMatches(matches: readonly Match[], policy: Policy, context: JudgeContext): string[] {
  const { host, cwd, mask = (text) => text } = context;
  const quote = (text: string): string => mask(clipped(text));
  const show = (path: string): string => shortPath(path, cwd, host.home);
  const said = new Set<string>();
  return matches.flatMap(({ rule, effect, what, doubt }) => {
    const place = isOwnRule(rule) ? "" : ` (${placeOfRule(rule, policy, show)})`;
    const chain = describeChain({ ...effect, chain: effect.chain.map(({ text }) => ({ text: quote(text) })) });
    const facts = [
      `This call ${doubt ? "may" : "would"} ${quote(what)}.`,
      chain && `Through: ${chain}`,
      doubt && `The guard can't tell, because ${quote(doubt)}.`,
    ].flatMap((line) => (line && !said.has(line) ? line : []));
    for (const line of facts) said.add(line);
    const advice = adviceOf(rule, (note) => show(join(policy.root, note)));
    return [`Rule ${rule.id}${place}: ${rule.say}`, ...facts, ...advice];
  });
}

/** `matches` are those that are not excused, the strictest first. */
export function refusalOf(matches: readonly Match[], policy: Policy, context: JudgeContext): Refusal | undefined {
  const [match] = matches;
  if (!match) return undefined;
  const cannotAsk = match.answer === "ask" && context.canAsk === false;
  const answer = cannotAsk ? "deny" : match.answer;
  const shown = matches.filter((other) => other.answer === match.answer).slice(0, MAX_RULES_SHOWN);
  const closing = cannotAsk
    ? NO_PERSON
    : answer === "deny" && "The rule is about the effect, so another spelling of it is refused too.";
  const lines = [
    answer === "deny" ? "cerrojo refused this call." : "cerrojo needs a person to approve this call.",
    ...describeMatches(shown, policy, context),
    closing,
  ];
  return { answer, match, ...(cannotAsk && { wouldAsk: true }), reason: lines.filter(Boolean).join("\n") };
}
