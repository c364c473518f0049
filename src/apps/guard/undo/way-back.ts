import type { Effect } from "../../../effects/effect.ts";
import { ifPossible } from "../../../host/if-possible.ts";
import { stateRootOf } from "../../../knowledge/policy/binding.ts";
import type { CallVerdict } from "../../../knowledge/policy/judge-call.ts";
import { ownRule } from "../../../knowledge/policy/own-rules.ts";
import { refusalOf } from "../../../knowledge/policy/refusal.ts";
import type { JudgeContext, Match } from "../../../knowledge/policy/verdict.ts";
import { type LoggedCall, logVerdict, quoted } from "../log.ts";
import { keepCopy } from "./keep-copy.lazy.ts";
import { noteWrites } from "./own-work.ts";

const destroys = (effect: Effect): boolean =>
  effect.kind === "discard-work" || ("destroys" in effect && effect.destroys !== undefined);

/** Prepares for a call that may go ahead: copies what it destroys, and notes what it writes. Without a copy, it asks. */
export function withWayBack(
  verdict: CallVerdict,
  context: JudgeContext,
  call: LoggedCall,
  conversation?: string,
): CallVerdict {
  const { host, cwd } = context;
  const { effects, byPolicy } = verdict;
  const [nearest] = byPolicy;
  if (!nearest || verdict.refusal?.answer === "deny") return verdict;
  const about = { agent: call.agent, call: () => quoted(call.call, call.mask) };
  const destroying = effects.filter(destroys);
  const notKept = destroying.length > 0 ? keepCopy(host, stateRootOf(host, nearest), destroying, about) : undefined;
  if (conversation !== undefined) ifPossible(() => noteWrites(host, conversation, cwd, effects));
  const from = byPolicy.find(({ policy }) => policy && policy.mode !== "watch") ?? nearest;
  if (!notKept || !from.policy) return verdict;

  const match: Match = { ...notKept, rule: ownRule("no-copy", from.policy), answer: "ask" };
  const alone = refusalOf([match], from.policy, context);
  const isWatched = from.policy.mode === "watch";
  logVerdict(host, { byPolicy: [{ ...from, ...(isWatched ? { watched: alone } : { refusal: alone }) }] }, call);
  const refusal = refusalOf([match, ...from.matches.filter(({ excused }) => !excused)], from.policy, context);
  return isWatched || !refusal ? verdict : { ...verdict, refusal: { ...refusal, from } };
}
