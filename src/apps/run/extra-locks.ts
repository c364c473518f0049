import { describeCause, nameCause } from "../../analysis/decide/wording.ts";
import { memoize } from "../../host/lazy.ts";
import { pathAndTargets } from "../../host/link-targets.ts";
import { emptyHost } from "../../host/memory.ts";
import { isInside } from "../../host/paths.ts";
import { claude, pathOfCall, rulingsOn } from "../../knowledge/agents/claude/runtime.ts";
import type { Answer } from "../../knowledge/agents/decision.ts";
import type { Session, ToolCall } from "../../knowledge/agents/session.ts";
import { firmest } from "../../knowledge/agents/shared/decision.ts";
import { isReadOnly } from "./built-ins.ts";
import type { Worker } from "./worker.ts";

/** One answer at the gate, worded for the transcript and the model. */
export interface GateAnswer {
  readonly answer: Answer;
  readonly by: string;
  readonly why: string;
}

/** With no settings at all, the engine allows only the commands that read. */
const withoutSettings = memoize(({ cwd }: Session): Session => ({ host: emptyHost, cwd }));

export function asReader({ session }: Worker, call: ToolCall): GateAnswer | undefined {
  if (call.tool !== "Bash" || !isReadOnly(session)) return undefined;
  if (claude.decide(withoutSettings(session), call).decision === "allow") return undefined;
  const why = `${session.subagent} is read-only: its shell runs only plain commands that read the working folder.`;
  return { answer: "deny", by: "read-only subagent", why };
}

/** The answer of the deny and ask rules alone, without hooks or the mode. With `tools`, only rules for those tools count. */
export function byRule(session: Session, call: ToolCall, tools?: readonly string[]): GateAnswer | undefined {
  const ruling = firmest(
    rulingsOn(session, call).filter(({ cause }) => cause.kind === "rule" && (tools?.includes(cause.rule.tool) ?? true)),
  );
  if (!ruling || ruling.answer === "allow") return undefined;
  return { answer: ruling.answer, by: nameCause(ruling.cause), why: describeCause(ruling.cause) };
}

/** The sessions whose rules bind a path: the agent's own and, where the path leaves its worktree, the checkout's. */
export function sessionsBinding({ session, run }: Worker, path: string | undefined): Session[] {
  const isOwn = (one: string): boolean => isInside(session.cwd, one);
  const staysIn = session.cwd === run.session.cwd || (path && pathAndTargets(session.host, path).every(isOwn));
  return staysIn ? [session] : [session, run.session];
}

/** The checkout around a subagent's worktree keeps its own path rules. */
export function outsideWorktree(worker: Worker, call: ToolCall): GateAnswer | undefined {
  const [, checkout] = sessionsBinding(worker, pathOfCall(worker.session, call));
  return checkout && byRule(checkout, call, ["Read", "Edit"]);
}
