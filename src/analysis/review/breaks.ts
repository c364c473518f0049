import type { Host } from "../../host/host.ts";
import { isOwnRule } from "../../knowledge/policy/own-rules.ts";
import type { Masker } from "../../syntax/formats/secrets.ts";
import type { Listener } from "./conversation.ts";
import type { PastJudge } from "./judge-past.ts";
import { oldestFirst, recorded } from "./recorded-call.ts";
import type { Break, Undecided } from "./result.ts";
import { sentenceFinder } from "./sentences.ts";
import type { Standard } from "./standard.ts";

/** Collects the calls that broke a rule, or tried to. */
export function breakCollector(host: Host, standard: Standard, { judge, past }: PastJudge, masker: Masker) {
  const [broken, cantTell]: [Break[], Undecided[]] = [[], []];
  const met = new Set<string>();
  const sentenceState = sentenceFinder(host, standard, past);
  return {
    exchange(exchange) {
      const { result } = exchange;
      for (const { rule, answer, what, dependsOn } of judge(exchange)) {
        met.add(rule.id);
        // "Ask first" is kept by asking, and by not running at all.
        const onlyAsks = dependsOn ? rule.deny.length + rule.require.length === 0 : answer === "ask";
        if (isOwnRule(rule) || (onlyAsks && (result?.asked || result?.outcome !== "ran"))) continue;
        const incident = { rule: rule.id, ...recorded(exchange, masker), what: masker.text(what) };
        const unknown = dependsOn ?? (onlyAsks && result?.asked === undefined ? "approval" : undefined);
        if (unknown) cantTell.push({ ...incident, dependsOn: unknown });
        else broken.push({ ...incident, sentence: sentenceState(rule, exchange) });
      }
    },
    result: () => ({ broken: oldestFirst(broken), cantTell: oldestFirst(cantTell), met }),
  } satisfies Listener & Record<string, unknown>;
}
