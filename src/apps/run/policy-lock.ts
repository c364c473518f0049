// What the guard's hook does before a call, done by the run itself.

import { type GuardJudgement, type GuardOptions, guardJudgement } from "../../analysis/decide/guard-judgement.ts";
import { memoize } from "../../host/lazy.ts";
import { claude } from "../../knowledge/agents/claude/runtime.ts";
import type { Session, ToolCall } from "../../knowledge/agents/session.ts";
import { bindingPolicies, stateRootOf } from "../../knowledge/policy/binding.ts";
import { exceptedRules } from "../../knowledge/policy/local-state.ts";
import { findSecrets, maskerFor } from "../../syntax/formats/secrets.ts";
import { folderOfConversation } from "../guard/conversation.ts";
import { type LoggedCall, logVerdict } from "../guard/log.ts";
import { ownWork } from "../guard/undo/own-work.ts";
import { withWayBack } from "../guard/undo/way-back.ts";
import { subjectOf } from "../report/run/calls.ts";
import type { Worker } from "./worker.ts";

/** Outside a repository, the state lies beside the nearest policy. */
const stateRoot = memoize(({ host, cwd }: Session): string => {
  const [nearest] = bindingPolicies(host, [cwd]);
  return nearest ? stateRootOf(host, nearest) : cwd;
});

/** The folder for what the guard remembers of this run. */
export const conversationOf = ({ run: { session, transcript } }: Worker): string =>
  folderOfConversation(session.host, stateRoot(session), transcript.id);

export const guardOptions = (worker: Worker): GuardOptions => ({
  excepted: (policy) => exceptedRules(worker.session.host, policy, Date.now()),
  isOwnWork: ownWork(worker.session.host, conversationOf(worker)),
});

/** The policy's verdict on a call. A policy that was deleted during the run still applies. */
export const underPolicy = (worker: Worker, call: ToolCall, session = worker.session): GuardJudgement | undefined =>
  guardJudgement(claude, session, call, undefined, guardOptions(worker)) ??
  (session.origin && underPolicy(worker, call, session.origin));

export const loggedCall = ({ host, cwd }: Session, call: ToolCall): LoggedCall => ({
  agent: "run",
  call: `${call.tool} ${subjectOf(call)}`,
  mask: maskerFor(host, cwd).text,
});

/** Logs the verdict and keeps a copy of what the call destroys. If no copy can be made, returns the reason to ask. */
export function recordJudgement(worker: Worker, call: ToolCall, verdict: GuardJudgement): string | undefined {
  const { host, cwd } = worker.session;
  const logged = loggedCall(worker.session, call);
  logVerdict(host, verdict, logged);
  const context = { host, cwd, findSecrets, mask: logged.mask };
  const { refusal } = withWayBack(verdict, context, logged, conversationOf(worker));
  return refusal === verdict.refusal ? undefined : refusal?.reason;
}
