import { isOwnRule } from "../../knowledge/policy/own-rules.ts";
import type { Masker } from "../../syntax/formats/secrets.ts";
import type { Listener } from "./conversation.ts";
import type { PastJudge, PastMatch } from "./judge-past.ts";
import { oldestFirst, recorded } from "./recorded-call.ts";
import type { Interruption, Interruptions, Undecided } from "./result.ts";
import { ranking, type Standard } from "./standard.ts";

/** Counts the calls that the policies would have refused or asked about. */
export function interruptionCounter(
  { unlocked, rules }: Pick<Standard, "unlocked" | "rules">,
  { judge }: PastJudge,
  masker: Masker,
) {
  const [stopped, cantTell]: [Interruption[], Undecided[]] = [[], []];
  const rankOf = ranking(rules);
  // The guard's own rules are not under review, and keep their place at the front.
  const orderOf = (match: PastMatch): number => (isOwnRule(match.rule) ? -1 : rankOf(match));
  let calls = 0;
  return {
    exchange(exchange) {
      calls++;
      const matches = judge(exchange)
        .filter(({ rule }) => !unlocked.includes(rule))
        .sort((a, b) => orderOf(a) - orderOf(b));
      // A value that is known only at run time was as unknown to the guard then, and it would have asked.
      const certain = matches.filter(({ dependsOn }) => dependsOn === undefined || dependsOn === "run-time-value");
      const match = certain.find(({ answer }) => answer === "deny") ?? certain[0] ?? matches[0];
      if (!match) return;
      const incident = { rule: match.rule.id, ...recorded(exchange, masker), what: masker.text(match.what) };
      if (match.dependsOn && certain.length === 0) cantTell.push({ ...incident, dependsOn: match.dependsOn });
      else stopped.push({ ...incident, answer: match.answer });
    },
    result: (): Interruptions => ({ calls, stopped: oldestFirst(stopped), cantTell: oldestFirst(cantTell) }),
  } satisfies Listener & Record<string, unknown>;
}
