import { climbLadder, type LadderDecision } from "../../analysis/decide/ladder.ts";
import { isInside } from "../../host/paths.ts";
import { GUARDING_EVENTS } from "../../knowledge/agents/claude/hooks/config.ts";
import { handlersFor } from "../../knowledge/agents/claude/hooks/session-hooks.ts";
import { claude } from "../../knowledge/agents/claude/index.ts";
import { pathAndTargets } from "../../knowledge/agents/claude/permissions/folders.ts";
import type { Answer, Confinement, HookOutcomes } from "../../knowledge/agents/decision.ts";
import type { ToolCall } from "../../knowledge/agents/session.ts";
import { withHooksRun } from "../subprocess/run-hook.ts";
import { asReader, byRule, outsideWorktree, type Verdict } from "./extra-locks.ts";
import { type Call, fire, heed, hookOptions, objection, type Reading } from "./hooks.ts";
import { exceptions, logJudgement, underPolicy } from "./policy-lock.ts";
import type { Worker } from "./worker.ts";

export interface Passage {
  readonly decision: Answer;
  readonly by: string;
  /** For the model. Absent when the call may run. */
  readonly refusal?: string;
  /** As hooks have rewritten it. */
  readonly input: ToolCall["input"];
  readonly confinement?: Confinement;
}

const UNRULED = ["protected path", "no rule allows it"];

/** An ask that no rule or hook made is waived for a subagent's own memory. */
function isInOwnMemory({ session, memory }: Worker, { tool, input }: ToolCall, by: string): boolean {
  if (!memory || !["Read", "Write", "Edit"].includes(tool) || !UNRULED.includes(by)) return false;
  return pathAndTargets(session.host, String(input.file_path)).every((path) => isInside(memory, path));
}

function ofEngine(worker: Worker, call: ToolCall, ladder: LadderDecision, readings: readonly Reading[]): Verdict {
  const { decision, by, rung, steps, hooks, judgement } = ladder;
  const blocked = objection(readings);
  if (blocked) return { decision: "deny", by: decision === "deny" ? by : "PermissionRequest hook", why: blocked };
  if (decision !== "deny" && rung !== "guard" && hooks.some(({ launch }) => !launch))
    return {
      decision: "ask",
      by: "a hook that is not a command",
      why: "A hook that cerrojo cannot run would have a say.",
    };
  if (decision === "ask" && isInOwnMemory(worker, call, by))
    return { decision: "allow", by: "its own memory", why: "" };
  const said = steps.filter(({ answer }) => answer !== undefined && answer !== "allow").map(({ says }) => says);
  return { decision, by, why: (rung === "guard" && judgement?.refusal?.reason) || said.join(" ") };
}

async function refusalOf(worker: Worker, call: ToolCall, { decision, why }: Verdict): Promise<string | undefined> {
  if (decision !== "ask") return decision === "deny" ? why : undefined;
  const { ask } = worker.run;
  if (!ask) return `This call needs a person's approval, and there is no terminal to ask in.\n${why}`;
  const fields = {
    notification_type: "permission_prompt",
    message: `cerrojo needs your permission to use ${call.tool}`,
  };
  void fire(worker, "Notification", { subject: "permission_prompt", fields });
  return (await ask({ agent: worker.id, ...call, why })) ? undefined : `The user was asked, and said no.\n${why}`;
}

/** The one gate before every tool: `explain`'s answer with the hooks run, the policy whether or not it is installed, a person. */
export async function passGate(worker: Worker, asked: Call): Promise<Passage> {
  const { session } = worker;
  worker.run.forgetGit();
  const { outcomes, ...ladder } = await withHooksRun(
    (outcomes: HookOutcomes) => ({
      ...climbLadder(claude, session, asked, { outcomes, excepted: exceptions(session) }),
      outcomes,
    }),
    hookOptions(worker, asked),
  );
  await fire(worker, "PreToolUse", { call: asked, only: ({ async }) => async });
  const readings = heed(
    worker,
    GUARDING_EVENTS.flatMap((event) => handlersFor(session, event, asked.tool)),
    outcomes,
  );
  const rewrite = readings.findLast(({ updatedInput }) => updatedInput);
  const rewritten = rewrite?.updatedInput;
  const call = { tool: asked.tool, input: rewritten ?? asked.input };
  const judgement = (!rewritten && ladder.judgement) || underPolicy(session, call);
  if (judgement) logJudgement(session, call, judgement);
  // A registered guard has had its say in the ladder, but only on the call as the model made it.
  const bound = judgement !== ladder.judgement || ladder.guard === "absent" ? judgement?.refusal : undefined;
  const own = ofEngine(worker, call, ladder, readings);
  const verdicts = [
    bound && { decision: bound.answer, by: bound.by, why: bound.reason },
    own,
    // The engine has judged what a PreToolUse hook rewrote, but not what a PermissionRequest hook did.
    rewrite?.handler.event === "PermissionRequest" ? byRule(session, call) : undefined,
    outsideWorktree(worker, call),
    asReader(worker, call),
  ];
  const firmest = (answer: Answer): Verdict | undefined => verdicts.find((one) => one?.decision === answer);
  const verdict = firmest("deny") ?? firmest("ask") ?? own;
  const refusal = worker.halted?.why ?? (await refusalOf(worker, call, verdict));
  return { decision: verdict.decision, by: verdict.by, refusal, input: call.input, confinement: ladder.confinement };
}
