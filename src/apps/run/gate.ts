import { type CallDecision, decideCall } from "../../analysis/decide/decide-call.ts";
import type { GuardJudgement } from "../../analysis/decide/guard-judgement.ts";
import { describeCause, nameCause } from "../../analysis/decide/wording.ts";
import { pathAndTargets } from "../../host/link-targets.ts";
import { isInside } from "../../host/paths.ts";
import type { Cause } from "../../knowledge/agents/cause.ts";
import { claude, GUARDING_EVENTS, handlersFor } from "../../knowledge/agents/claude/runtime.ts";
import type { Answer, Confinement, HookOutcomes } from "../../knowledge/agents/decision.ts";
import type { ToolCall } from "../../knowledge/agents/session.ts";
import { firmest } from "../../knowledge/agents/shared/decision.ts";
import { withHooksRun } from "../subprocess/run-hook.ts";
import { asReader, byRule, type GateAnswer, outsideWorktree } from "./extra-locks.ts";
import { applyHookResults, type Call, fire, hookOptions, objection, type Reading } from "./hooks.ts";
import { guardOptions, recordJudgement, underPolicy } from "./policy-lock.ts";
import type { Worker } from "./worker.ts";

export interface GateResult {
  readonly decision: Answer;
  readonly by: string;
  /** For the model. Absent when the call may run. */
  readonly refusal?: string;
  /** As hooks have rewritten it. */
  readonly input: ToolCall["input"];
  readonly confinement?: Confinement;
  /** Absent where there is no policy. */
  readonly judgement?: GuardJudgement;
}

/** A subagent may use its own memory folder without asking, unless a rule or a hook asks. */
function isInOwnMemory({ session, memory }: Worker, { tool, input }: ToolCall, { kind }: Cause): boolean {
  if (!memory || !["Read", "Write", "Edit"].includes(tool) || (kind !== "always-asks" && kind !== "not-allowed"))
    return false;
  return pathAndTargets(session.host, String(input.file_path)).every((path) => isInside(memory, path));
}

function ofEngine(worker: Worker, call: ToolCall, decided: CallDecision, readings: readonly Reading[]): GateAnswer {
  const { decision, cause, rung, steps, hooks, judgement } = decided;
  const by = nameCause(cause);
  const blocked = objection(readings);
  if (blocked) return { answer: "deny", by: decision === "deny" ? by : "PermissionRequest hook", why: blocked };
  if (decision !== "deny" && rung !== "guard" && hooks.some(({ launch }) => !launch))
    return {
      answer: "ask",
      by: "a hook that is not a command",
      why: "A hook that cerrojo cannot run would have a say.",
    };
  if (decision === "ask" && isInOwnMemory(worker, call, cause))
    return { answer: "allow", by: "its own memory", why: "" };
  const said = steps
    .filter(({ answer }) => answer !== undefined && answer !== "allow")
    .map((step) => describeCause(step.cause));
  return { answer: decision, by, why: (rung === "guard" && judgement?.refusal?.reason) || said.join(" ") };
}

async function refusalOf(worker: Worker, call: ToolCall, { answer, why }: GateAnswer): Promise<string | undefined> {
  if (answer !== "ask") return answer === "deny" ? why : undefined;
  const { ask } = worker.run;
  if (!ask) return `This call needs a person's approval, and there is no terminal to ask in.\n${why}`;
  const fields = {
    notification_type: "permission_prompt",
    message: `cerrojo needs your permission to use ${call.tool}`,
  };
  void fire(worker, "Notification", { subject: "permission_prompt", fields });
  return (await ask({ agent: worker.id, ...call, why })) ? undefined : `The user was asked, and said no.\n${why}`;
}

/** Decides every call: as `explain` does, with the hooks run; by the policy, installed or not; and by asking a person. */
export async function passGate(worker: Worker, asked: Call): Promise<GateResult> {
  const { session } = worker;
  worker.run.forgetGit();
  const { outcomes, ...decided } = await withHooksRun(
    (outcomes: HookOutcomes) => ({
      ...decideCall(claude, session, asked, { outcomes, ...guardOptions(worker) }),
      outcomes,
    }),
    hookOptions(worker, asked),
  );
  await fire(worker, "PreToolUse", { call: asked, only: ({ async }) => async });
  const readings = applyHookResults(
    worker,
    GUARDING_EVENTS.flatMap((event) => handlersFor(session, event, asked.tool)),
    outcomes,
  );
  const rewrite = readings.findLast(({ updatedInput }) => updatedInput);
  const rewritten = rewrite?.updatedInput;
  const call = { tool: asked.tool, input: rewritten ?? asked.input };
  const judgement = (!rewritten && decided.judgement) || underPolicy(worker, call);
  const noCopy = judgement && recordJudgement(worker, call, judgement);
  // A registered guard has had its say already, but only on the call as the model made it.
  const bound = judgement !== decided.judgement || decided.guard === "absent" ? judgement : undefined;
  const own = ofEngine(worker, call, decided, readings);
  const answers = [
    bound?.refusal &&
      bound.refusedBy && {
        answer: bound.refusal.answer,
        by: nameCause(bound.refusedBy.cause),
        why: bound.refusal.reason,
      },
    noCopy === undefined ? undefined : { answer: "ask" as const, by: "cerrojo/no-copy", why: noCopy },
    own,
    // The engine has judged what a PreToolUse hook rewrote, but not what a PermissionRequest hook did.
    rewrite?.handler.event === "PermissionRequest" ? byRule(session, call) : undefined,
    outsideWorktree(worker, call),
    asReader(worker, call),
  ];
  const verdict = firmest(answers.filter((one) => one !== undefined)) ?? own;
  const refusal = worker.halted?.why ?? (await refusalOf(worker, call, verdict));
  return {
    decision: verdict.answer,
    by: verdict.by,
    refusal,
    input: call.input,
    confinement: decided.confinement,
    judgement,
  };
}
