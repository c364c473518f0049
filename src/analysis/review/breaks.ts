import type { Host } from "../../host/host.ts";
import { basename } from "../../host/paths.ts";
import { isOwnRule } from "../../knowledge/policy/own-rules.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import type { Masker } from "../../syntax/formats/secrets.ts";
import { breaches } from "../prove/rules.ts";
import type { Exchange, Listener } from "./conversation.ts";
import type { PastJudge, PastMatch } from "./judge-past.ts";
import { oldestFirst, recorded } from "./recorded-call.ts";
import type { Break, Undecided } from "./result.ts";
import { sentenceFinder } from "./sentences.ts";
import { ranking, type Standard } from "./standard.ts";

/** Collects the calls that broke a rule, or tried to. */
export function breakCollector(host: Host, standard: Standard, { judge, past }: PastJudge, masker: Masker) {
  const [broken, cantTell]: [Break[], Undecided[]] = [[], []];
  const met = new Set<string>();
  const sentenceState = sentenceFinder(host, standard, past);
  const rankOf = ranking(standard.rules);
  /** An effect that breaks several rules is reported once, under the best-ranked rule. */
  const hasBetterMatch = (match: PastMatch, all: readonly PastMatch[]): boolean =>
    all.some(
      (other) =>
        other.effect === match.effect &&
        rankOf(other) < rankOf(match) &&
        (other.dependsOn === undefined || match.dependsOn !== undefined) &&
        (other.answer === "deny" || match.answer === "ask"),
    );
  const binds = (rule: Rule, exchange: Exchange): boolean =>
    !standard.occasional.includes(rule) || ["loaded", "lost-at-compaction"].includes(sentenceState(rule, exchange));
  /** A search of a folder could show a forbidden file. If it ran, its output names the files that it did show. */
  function isDisproved({ rule, effect }: PastMatch, { actions, result, cwd }: Exchange): boolean {
    const isSearch = effect.kind === "read" && effect.recursive && actions.some(({ kind }) => kind === "search");
    if (!isSearch || result?.outcome !== "ran") return false;
    const words = new Set(result.text.split(/[\s/\\:"]+/));
    const isNamed = (path: string): boolean =>
      basename(path)
        .split(" ")
        .every((word) => words.has(word));
    const find: typeof effect.find = (matches, mayHold) =>
      effect.find((path) => matches(path) && isNamed(path), mayHold);
    return breaches({ host, cwd }, standard.root, [rule], [{ ...effect, find }]).length === 0;
  }
  return {
    exchange(exchange) {
      const { result } = exchange;
      const matches = judge(exchange).filter((match) => binds(match.rule, exchange) && !isDisproved(match, exchange));
      for (const { rule } of matches) met.add(rule.id);
      for (const { rule, answer, what, dependsOn } of matches.filter((match) => !hasBetterMatch(match, matches))) {
        // An ask rule is not broken if a person was asked, or if the call never ran.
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
