import { STOP_HOOK_SECONDS } from "../../knowledge/agents/locks.ts";
import { unfinishedWork } from "../../knowledge/policy/after-call-report.ts";
import { type BindingPolicy, bindingPolicies } from "../../knowledge/policy/binding.ts";
import { MAX_CHECK_ROUNDS } from "../../knowledge/policy/rule-checks.ts";
import { endTurn, judgeFinishedWork } from "../guard/after/finished-work.ts";
import { brokenIn } from "./after-call.ts";
import { fire, objection } from "./hooks.ts";
import { conversationOf } from "./policy-lock.ts";
import type { Finish, Worker } from "./worker.ts";

/** Without a limit, a Stop hook that always blocks would use up every turn. */
const MAX_HOOK_ROUNDS = 8;

function brokenRules(worker: Worker, policies: readonly BindingPolicy[]): Promise<string[]> {
  const { host, cwd } = worker.session;
  worker.run.forgetGit();
  const findings = judgeFinishedWork(host, policies, cwd, conversationOf(worker));
  return brokenIn(worker, findings, STOP_HOOK_SECONDS);
}

async function hookObjection(worker: Worker, isRepeat: boolean): Promise<string | undefined> {
  const fields = { stop_hook_active: isRepeat, last_assistant_message: worker.answer };
  if (!worker.parent) return objection(await fire(worker, "Stop", { fields }));
  // In a subagent's own file or skill, Stop means that subagent's stop.
  const own = {
    fields: { ...fields, hook_event_name: "SubagentStop" },
    only: ({ source }) => source.kind === "subagent" || source.kind === "skill",
  } satisfies Parameters<typeof fire>[2];
  const readings = await Promise.all([
    fire(worker, "SubagentStop", { subject: worker.session.subagent, fields }),
    fire(worker, "Stop", own),
  ]);
  return objection(readings.flat());
}

/** Call the result whenever the agent wants to finish. Undefined means go on: the reason is in its inbox. */
export function finishChecks(worker: Worker): () => Promise<Finish | undefined> {
  const { session, parent } = worker;
  // Read now, so that the agent cannot edit a check away.
  const policies = parent ? [] : bindingPolicies(session.host, [session.cwd]);
  const rounds = { hooks: 0, checks: 0 };
  let turnSentBack: number | undefined;
  const sendBack = (reason: string): undefined => {
    worker.emit({ type: "notice", text: worker.run.keys.redact(reason) });
    worker.tell(reason);
  };
  return async () => {
    const blocked = await hookObjection(worker, rounds.hooks + rounds.checks > 0);
    if (worker.halted) return worker.halted;
    if (blocked) return ++rounds.hooks > MAX_HOOK_ROUNDS ? { ending: "hook", why: blocked } : sendBack(blocked);
    const broken = await brokenRules(worker, policies);
    worker.signal.throwIfAborted();
    const didNothing = turnSentBack === worker.usage.turns - 1;
    if (broken.length > 0 && !didNothing && ++rounds.checks <= MAX_CHECK_ROUNDS) {
      turnSentBack = worker.usage.turns;
      return sendBack(unfinishedWork(broken));
    }
    if (!parent) endTurn(session.host, conversationOf(worker));
    return broken.length > 0 ? { ending: "check-failed", why: broken.join("\n\n") } : { ending: "done" };
  };
}
