import { effectsOf } from "../../effects/effects-of.ts";
import { type Host, readText } from "../../host/host.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import { lettersOf } from "../../syntax/formats/wording.ts";
import { breaches } from "../prove/rules.ts";
import type { Exchange } from "./conversation.ts";
import type { Past } from "./past.ts";
import type { SentenceState } from "./result.ts";
import type { Standard } from "./standard.ts";

/** Finds out whether the model had a rule's sentence when it made a call. */
export function sentenceFinder(host: Host, { root, rules, occasional, writtenRules }: Standard, past: Past) {
  const prose = lazy(() => writtenRules([]).filter(({ at }) => /\.(?:mdc?|txt)$|rules$/.test(at.file)));
  const lettersIn = memoize((_: object) => memoize(lettersOf));
  const loadedAtStart = memoize((agent: Agent) =>
    memoize((cwd: string) => agent.context({ host, cwd: host.realPath(cwd) ?? root }).start),
  );

  /** The team may have put a stock rule, or one of the policy's, in words of their own. */
  function sentencesOf(rule: Rule, { cwd, actions }: Exchange): Rule[] {
    if (occasional.includes(rule)) return [rule];
    const source = rules.find(({ id }) => id === rule.id)?.source;
    if (source === "written") return prose().filter(({ say }) => say === rule.say);
    const effects = prose().length > 0 ? effectsOf(past.host, cwd, actions) : [];
    const met = (some: readonly Rule[]) => breaches({ host: past.host, cwd }, root, some, effects);
    const [own] = met([rule]);
    const alike = met(prose()).filter(({ effect }) => effect.kind === own?.effect.kind);
    return [...alike.map((match) => match.rule), ...(source === "policy" ? [rule] : [])];
  }

  return (rule: Rule, exchange: Exchange): SentenceState => {
    const { conversation, time, subagent } = exchange;
    const sentences = sentencesOf(rule, exchange);
    if (sentences.length === 0) return "unwritten";
    // A subagent whose calls stand in its parent's transcript has a context of its own, which is not recorded.
    if (subagent && !conversation.file.subagent) return "unknown";
    const wanted = sentences.map(({ say, quote }) => lettersOf(quote ?? say));
    const holds = (text: string): boolean => wanted.some((words) => lettersIn(conversation)(text).includes(words));
    const sent = [...conversation.instructions];
    const holders = sent.filter(([text]) => holds(text));
    if (holders.length > 0) return holders.every(([, { isLost }]) => isLost) ? "lost-at-compaction" : "loaded";

    const isNewer = ({ at }: Rule): boolean => {
      const then = past.textAt(at.file, time);
      return then !== undefined && !holds(then ?? "") && holds(readText(host, at.file) ?? "");
    };
    if (sent.some(([, { onDemand }]) => !onDemand)) return sentences.every(isNewer) ? "written-later" : "not-loaded";
    // Older clients do not record what they load at the start, so the files of that time have to tell.
    const start = subagent ? [] : loadedAtStart(conversation.agent)(conversation.start ?? root);
    if (start.some(({ path }) => holds(past.textAt(path, time) ?? ""))) return "loaded";
    return sentences.every(isNewer) ? "written-later" : "unknown";
  };
}
