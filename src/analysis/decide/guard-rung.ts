import type { Action } from "../../effects/action.ts";
import type { Effect } from "../../effects/effect.ts";
import { effectsOf } from "../../effects/effects-of.ts";
import type { Host } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Hook, Step } from "../../knowledge/agents/decision.ts";
import type { Session, ToolCall } from "../../knowledge/agents/session.ts";
import { bindingPolicies } from "../../knowledge/policy/binding.ts";
import { judgeBroken } from "../../knowledge/policy/broken.ts";
import { judge } from "../../knowledge/policy/judge.ts";
import type { LoadedPolicy, Policy } from "../../knowledge/policy/policy.ts";
import { refusalOf } from "../../knowledge/policy/refusal.ts";
import type { JudgeContext, Match, Verdict } from "../../knowledge/policy/verdict.ts";
import { isRecord } from "../../syntax/formats/json.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { findSecrets, maskSecrets } from "../../syntax/formats/secrets.ts";

export interface GuardOptions {
  /** In place of the policies on disk. */
  readonly policy?: Policy;
  /** The rules to which a person has made an exception. None by default, so that the same files give the same answer. */
  readonly excepted?: (policy: Policy) => ReadonlySet<string>;
  /** Many calls are asked about, and the host does not change: answers are reused, and an absent guard gives none. */
  readonly inBulk?: boolean;
}

/** What the guard would make of a call, whether or not the call meets it. */
export interface GuardJudgement {
  readonly effects: readonly Effect[];
  /** Of every policy that binds the folder, excused ones too. */
  readonly matches: readonly Match[];
  readonly refusal?: {
    readonly answer: "ask" | "deny";
    /** As the agent would be told. */
    readonly reason: string;
    readonly by: string;
    readonly at?: Place;
  };
  readonly steps: readonly Step[];
}

const policiesOf = memoize((session: Session) => bindingPolicies(session.host, [session.cwd]));

const remembered = memoize((_: Host) => memoize((_: Policy) => new Map<string, Verdict>()));
const namesTools = memoize(({ rules }: Policy) =>
  rules.some(({ deny, ask }) => [...deny, ...ask].some(({ effect }) => effect === "tool")),
);

/** What the guard makes of these actions where it can ask. It is worked out once for each host. */
export function usualVerdict(policy: Policy, actions: readonly Action[], host: Host, cwd: string): Verdict {
  const [known, question] = [remembered(host)(policy), JSON.stringify([cwd, actions])];
  const verdict = known.get(question) ?? judge(policy, actions, { host, cwd, findSecrets, mask: maskSecrets });
  known.set(question, verdict);
  return verdict;
}

/** Agents differ in the names of their tools and in whether they can ask, so the rest is judged once for all. */
function rememberedVerdict(policy: Policy, actions: readonly Action[], context: JudgeContext): Verdict {
  const deeds = namesTools(policy) ? actions : actions.filter(({ kind }) => kind !== "tool");
  const verdict = usualVerdict(policy, deeds, context.host, context.cwd);
  if (verdict.refusal?.answer !== "ask" || context.canAsk !== false) return verdict;
  const counted = verdict.matches.filter(({ excused }) => !excused);
  return { ...verdict, refusal: refusalOf(counted, policy, context) };
}

const verdictOn = (
  policy: Policy,
  actions: readonly Action[],
  context: JudgeContext,
  options: GuardOptions,
): Verdict =>
  options.inBulk && !options.excepted
    ? rememberedVerdict(policy, actions, context)
    : judge(policy, actions, { ...context, excepted: options.excepted?.(policy) });

function matchStep({ rule, answer, what, doubt, excused }: Match, policy: Policy): Step {
  const does = doubt ? `may ${what}, but ${doubt}` : `would ${what}`;
  const outcomes = {
    exception: "a person has made an exception for now",
    "unless-via": "it goes through a script that the rule vouches for",
    watch: `in watch mode it only logs the ${answer}`,
  };
  const waived = excused ?? (policy.mode === "watch" ? "watch" : undefined);
  const says = `The call ${does}. The rule ${rule.id} covers that${waived ? `, but ${outcomes[waived]}` : `: ${rule.say}`}`;
  return { rung: "guard", says: waived ? `${says}.` : says, answer: waived ? undefined : answer, at: rule.at };
}

function canAsk(agent: Agent, hook: Hook | undefined): boolean | undefined {
  const payload: unknown = hook?.launch && JSON.parse(hook.launch.stdin);
  return isRecord(payload) ? agent.protocol?.request(payload)?.canAsk : undefined;
}

/** Undefined where there is no policy, or the agent has no hooks. `hook` is the guard's, if the call meets it. */
export function guardJudgement(
  agent: Agent,
  session: Session,
  call: ToolCall,
  hook: Hook | undefined,
  options: GuardOptions,
): GuardJudgement | undefined {
  const policies: readonly LoadedPolicy[] = options.policy ? [{ policy: options.policy }] : policiesOf(session);
  if (!agent.protocol || policies.length === 0) return undefined;
  const { host, cwd } = session;
  const actions = agent.protocol.actions(call);
  const context = { host, cwd, findSecrets, mask: maskSecrets, canAsk: canAsk(agent, hook) };
  const each = policies.map(({ policy, errors }): GuardJudgement => {
    if (!policy) {
      const [at, message] = [errors[0]?.at, errors[0]?.message];
      const refusal = judgeBroken(at?.file ?? cwd, errors, actions, context);
      const says = `The policy does not load, so the guard lets the agent only read and repair it. ${message}`;
      return {
        effects: effectsOf(host, cwd, actions),
        matches: [],
        refusal: refusal && { ...refusal, by: "broken policy", at },
        steps: [{ rung: "guard", says, answer: refusal?.answer, at }],
      };
    }
    const { effects, matches, refusal } = verdictOn(policy, actions, context, options);
    const rule = refusal?.match.rule;
    return {
      effects,
      matches,
      refusal: refusal && {
        answer: refusal.answer,
        reason: refusal.reason,
        by: `policy rule ${rule?.id}`,
        at: rule?.at,
      },
      steps: matches.map((match) => matchStep(match, policy)),
    };
  });
  const refusals = each.flatMap(({ refusal }) => refusal ?? []);
  const steps = each.flatMap((one) => one.steps);
  return {
    effects: each[0]?.effects ?? [],
    matches: each.flatMap(({ matches }) => matches),
    refusal: refusals.find(({ answer }) => answer === "deny") ?? refusals[0],
    steps: steps.length > 0 ? steps : [{ rung: "guard", says: "No rule of the policy covers what the call would do." }],
  };
}
