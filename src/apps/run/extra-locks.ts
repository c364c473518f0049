import { memoize } from "../../host/lazy.ts";
import { emptyHost } from "../../host/memory.ts";
import { isInside } from "../../host/paths.ts";
import { setupOf } from "../../knowledge/agents/claude/decide/index.ts";
import { firmest } from "../../knowledge/agents/claude/decide/ruling.ts";
import { pathOf, toolRulings } from "../../knowledge/agents/claude/decide/tool-rulings.ts";
import { claude } from "../../knowledge/agents/claude/index.ts";
import { pathAndTargets } from "../../knowledge/agents/claude/permissions/folders.ts";
import type { Answer } from "../../knowledge/agents/decision.ts";
import type { Session, ToolCall } from "../../knowledge/agents/session.ts";
import { isReadOnly } from "./built-ins.ts";
import type { Worker } from "./worker.ts";

export interface Verdict {
  readonly decision: Answer;
  readonly by: string;
  readonly why: string;
}

/** With no settings at all, the engine allows only the commands that read. */
const withoutSettings = memoize(({ cwd }: Session): Session => ({ host: emptyHost, cwd }));

export function asReader({ session }: Worker, call: ToolCall): Verdict | undefined {
  if (call.tool !== "Bash" || !isReadOnly(session)) return undefined;
  if (claude.decide(withoutSettings(session), call).decision === "allow") return undefined;
  const why = `${session.subagent} is read-only: its shell runs only plain commands that read the working folder.`;
  return { decision: "deny", by: "read-only subagent", why };
}

/** What a deny or ask rule says of the call, hooks and the mode aside. `tools` keeps only the rules that name these. */
export function byRule(session: Session, call: ToolCall, tools?: readonly string[]): Verdict | undefined {
  const ruled = toolRulings(setupOf(session), call).filter(({ rule }) => rule && (tools?.includes(rule.tool) ?? true));
  const ruling = firmest(ruled);
  const decision = ruling?.rule?.list;
  return ruling && decision && decision !== "allow" ? { decision, by: ruling.by, why: ruling.says } : undefined;
}

/** The sessions whose rules bind a path: the agent's own and, where the path leaves its worktree, the checkout's. */
export function sessionsBinding({ session, run }: Worker, path: string | undefined): Session[] {
  const isOwn = (one: string): boolean => isInside(session.cwd, one);
  const staysIn = session.cwd === run.session.cwd || (path && pathAndTargets(session.host, path).every(isOwn));
  return staysIn ? [session] : [session, run.session];
}

/** The checkout around a subagent's worktree keeps its own path rules. */
export function outsideWorktree(worker: Worker, call: ToolCall): Verdict | undefined {
  const [, checkout] = sessionsBinding(worker, pathOf(setupOf(worker.session), call));
  return checkout && byRule(checkout, call, ["Read", "Edit"]);
}
