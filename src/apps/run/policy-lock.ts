import { type GuardJudgement, guardJudgement } from "../../analysis/decide/guard-judgement.ts";
import { claude } from "../../knowledge/agents/claude/runtime.ts";
import type { Session, ToolCall } from "../../knowledge/agents/session.ts";
import { exceptedRules } from "../../knowledge/policy/local-state.ts";
import type { Policy } from "../../knowledge/policy/policy.ts";
import { findSecrets, maskerFor } from "../../syntax/formats/secrets.ts";
import { logVerdict } from "../guard/log.ts";
import { withWayBack } from "../guard/undo/way-back.ts";
import { subjectOf } from "../report/run/calls.ts";

export const exceptions = (session: Session) => (policy: Policy) => exceptedRules(session.host, policy, Date.now());

/** A policy that has gone since the run began still binds. */
export const underPolicy = (session: Session, call: ToolCall): GuardJudgement | undefined =>
  guardJudgement(claude, session, call, undefined, { excepted: exceptions(session) }) ??
  (session.origin && underPolicy(session.origin, call));

/** Logs the verdict and keeps a copy of what the call destroys, as the guard would. Gives the reason to ask, if it cannot. */
export function recordJudgement({ host, cwd }: Session, call: ToolCall, verdict: GuardJudgement): string | undefined {
  const logged = { agent: "run", call: `${call.tool} ${subjectOf(call)}`, mask: maskerFor(host, cwd).text };
  logVerdict(host, verdict, logged);
  const { refusal } = withWayBack(verdict, { host, cwd, findSecrets, mask: logged.mask }, logged);
  return refusal === verdict.refusal ? undefined : refusal?.reason;
}
