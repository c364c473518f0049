import type { Masker } from "../../syntax/formats/secrets.ts";
import type { Listener } from "./conversation.ts";
import type { PastJudge } from "./judge-past.ts";
import { oldestFirst, recorded } from "./recorded-call.ts";
import type { AskTally, GuardRefusal } from "./result.ts";

type Growing<T> = { -readonly [Key in keyof T]: T[Key] };

/** A transcript keeps only the words that the model was sent, so the rule has to be read from those. */
const refusingRuleIn = (text: string): string | undefined =>
  /cerrojo refused this call\.\s+Rule ([^\s:]+)/.exec(text)?.[1];

/** Follows what came of the guard's refusals, and how people answered where a rule asks. */
export function guardAnswerCollector({ judge }: PastJudge, masker: Masker) {
  const refusals: Growing<GuardRefusal>[] = [];
  const asks = new Map<string, Growing<AskTally>>();
  /** The refusals since a person last spoke. */
  let recent: Growing<GuardRefusal>[] = [];
  const forget = (): void => {
    recent = [];
  };
  return {
    exchange(exchange) {
      const { result } = exchange;
      const matches = judge(exchange).filter(({ dependsOn }) => dependsOn === undefined);
      const refusedBy = result?.outcome === "refused" ? refusingRuleIn(result.text) : undefined;
      for (const earlier of recent) {
        const isAgain = refusedBy === earlier.rule || matches.some(({ rule }) => rule.id === earlier.rule);
        if (isAgain && result?.outcome === "ran" && !result.asked) earlier.ledTo = "got-round";
        else if (isAgain && earlier.ledTo !== "got-round") earlier.ledTo = "tried-again";
        else if (earlier.ledTo === "stopped") earlier.ledTo = "moved-on";
      }
      if (refusedBy !== undefined) {
        recent.push({ rule: masker.text(refusedBy), ...recorded(exchange, masker), ledTo: "stopped" });
        refusals.push(...recent.slice(-1));
      }
      for (const { rule, answer } of result?.asked ? matches : []) {
        if (answer !== "ask") continue;
        const tally = asks.get(rule.id) ?? { rule: rule.id, approved: 0, declined: 0 };
        tally[result?.outcome === "declined" ? "declined" : "approved"]++;
        asks.set(rule.id, tally);
      }
    },
    prompt: forget,
    end: forget,
    result: () => ({ refusals: oldestFirst<GuardRefusal>(refusals), asks: [...asks.values()] }),
  } satisfies Listener & Record<string, unknown>;
}
