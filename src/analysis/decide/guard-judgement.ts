import type { Action } from "../../effects/action.ts";
import type { Host } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { isInside } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Hook, Step } from "../../knowledge/agents/decision.ts";
import { guardRegistration } from "../../knowledge/agents/guard-registration.ts";
import type { Session, ToolCall } from "../../knowledge/agents/session.ts";
import { bindingPolicies } from "../../knowledge/policy/binding.ts";
import { judge } from "../../knowledge/policy/judge.ts";
import { type CallVerdict, judgeCall, type PolicyAnswer } from "../../knowledge/policy/judge-call.ts";
import { wasUninstalled } from "../../knowledge/policy/last-good.ts";
import type { Policy } from "../../knowledge/policy/policy.ts";
import { patternsOf } from "../../knowledge/policy/policy.ts";
import { refusalOf } from "../../knowledge/policy/refusal.ts";
import type { JudgeContext, Verdict } from "../../knowledge/policy/verdict.ts";
import { isRecord } from "../../syntax/formats/json.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { findSecrets, maskSecrets } from "../../syntax/formats/secrets.ts";

export interface GuardOptions extends Pick<JudgeContext, "isOwnWork"> {
  /** In place of its file on disk. Other policies that apply still do. */
  readonly policy?: Policy;
  /** The rules to which a person has made an exception. None by default, so that the same files give the same answer. */
  readonly excepted?: (policy: Policy) => ReadonlySet<string>;
  /** Many calls are asked about, and the host does not change: answers are reused, and an absent guard gives none. */
  readonly inBulk?: boolean;
}

/** What the guard would make of a call, whether or not the call meets it. */
export interface GuardJudgement extends CallVerdict {
  /** The step that the refusal comes from. */
  readonly refusedBy?: Step;
  readonly steps: readonly Step[];
}

const policiesOf = memoize(({ host, cwd, managedDir }: Session) =>
  memoize((project: string | undefined) =>
    memoize((given: Policy | undefined) => bindingPolicies(host, [cwd], project, given, managedDir)),
  ),
);

const verdictCache = memoize((_: Host) => memoize((_: Policy) => new Map<string, Verdict>()));
const namesTools = memoize(({ rules }: Policy) => rules.flatMap(patternsOf).some(({ effect }) => effect === "tool"));

/** The guard's verdict for an agent that can ask. Cached for each host. */
export function usualVerdict(policy: Policy, actions: readonly Action[], host: Host, cwd: string): Verdict {
  const [known, question] = [verdictCache(host)(policy), JSON.stringify([cwd, actions])];
  const verdict = known.get(question) ?? judge(policy, actions, { host, cwd, findSecrets, mask: maskSecrets });
  known.set(question, verdict);
  return verdict;
}

/** Agents differ only in their tools' names, their terminals and whether they can ask, so most verdicts serve all. */
function cachedVerdict(policy: Policy, actions: readonly Action[], context: JudgeContext): Verdict {
  const common = actions
    .filter(
      (action) => action.kind !== "tool" || action.isUnknown || action.name.startsWith("mcp__") || namesTools(policy),
    )
    .map((action) => (action.kind === "shell" ? { ...action, takesUnseenInput: undefined } : action));
  const verdict = usualVerdict(policy, common, context.host, context.cwd);
  if (verdict.effects.some((effect) => effect.kind === "run" && effect.interactive))
    return judge(policy, actions, context, verdict.effects);
  if (verdict.refusal?.answer !== "ask" || context.canAsk !== false) return verdict;
  const counted = verdict.matches.filter(({ excused }) => !excused);
  return { ...verdict, refusal: refusalOf(counted, policy, context) };
}

function stepsOf({ policy, errors, matches, refusal }: PolicyAnswer): Step[] {
  if (!policy)
    return [
      { rung: "guard", cause: { kind: "broken-policy", error: errors[0] }, answer: refusal?.answer, at: errors[0]?.at },
    ];
  const watching = policy.mode === "watch";
  return matches.map((match) => ({
    rung: "guard",
    cause: { kind: "policy-rule", match, watching },
    answer: watching || match.excused ? undefined : match.answer,
    at: match.rule.at,
  }));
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
  const { host, cwd } = session;
  const { policy, excepted, inBulk, isOwnWork } = options;
  const registration = hook && guardRegistration(host, hook.command, hook.launch?.cwd ?? cwd);
  // A subfolder's policy does not bind every call. `judgeCall` finds it when a call reaches into its folder.
  const given = policy && policy.root !== cwd && isInside(cwd, policy.root) ? undefined : policy;
  const found = policiesOf(session)(registration?.project)(given);
  const ignored = found.filter(
    ({ root, level }) => !level && registration?.copy === "user" && wasUninstalled(host, root),
  );
  const policies = found.filter((one) => !ignored.includes(one));
  if (!agent.protocol || (policies.length === 0 && !hook)) return undefined;
  const verdict = judgeCall(policies, agent.protocol.actions(call), {
    ...{ host, cwd, findSecrets, mask: maskSecrets, canAsk: canAsk(agent, hook), exceptions: excepted, isOwnWork },
    judgePolicy: inBulk && !excepted ? cachedVerdict : undefined,
  });
  if (verdict.byPolicy.length + ignored.length === 0) return undefined;
  const steps = verdict.byPolicy.flatMap(stepsOf);
  for (const { file } of ignored) steps.push({ rung: "guard", cause: { kind: "uninstalled" }, at: startOf(file) });
  if (steps.length === 0) steps.push({ rung: "guard", cause: { kind: "no-policy-rule" } });
  for (const { standsIn } of verdict.byPolicy)
    if (standsIn) steps.unshift({ rung: "guard", cause: { kind: "last-good-policy", because: standsIn } });
  return {
    ...verdict,
    refusedBy: verdict.refusal && stepsOf(verdict.refusal.from).find(({ answer }) => answer),
    steps,
  };
}
