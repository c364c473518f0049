import { memoize } from "../../host/lazy.ts";
import { subagentAtWork, subagentServers } from "../../knowledge/agents/claude/runtime.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { BUILT_INS, isReadOnly } from "./built-ins.ts";
import { fire } from "./hooks.ts";
import { loadInstructions, work } from "./loop.ts";
import { roughTokens } from "./message.ts";
import { withServers } from "./tools/servers.ts";
import { type Limits, Worker } from "./worker.ts";
import { openWorktree } from "./worktree.ts";

export interface Delegation {
  readonly name: string;
  readonly task: string;
  readonly model?: string;
  readonly isolation?: string;
}

/** One session for each subagent name, so that the engine reads its settings once. */
const sessionsOf = memoize((origin: Session) =>
  memoize((subagent: string): Session => {
    const skillsInUse = origin.skillsInUse?.map(({ name }) => ({ name, isInherited: true }));
    return { ...origin, origin, subagent, skillsInUse };
  }),
);

export const fieldsOf = (session: Session, name: string): Readonly<Record<string, unknown>> | undefined =>
  subagentAtWork(sessionsOf(session)(name))?.fields;

export const isStartable = (session: Session, name: string): boolean =>
  BUILT_INS.has(name) || !!fieldsOf(session, name);

export function turnLimit(fields: Readonly<Record<string, unknown>> | undefined, { maxTurns }: Limits): number {
  const own = Number(fields?.maxTurns);
  return Number.isInteger(own) && own > 0 ? Math.min(own, maxTurns) : maxTurns;
}

async function converse(parent: Worker, session: Session, { name, task, model: asked }: Delegation): Promise<string> {
  const { run } = parent;
  const subagent = subagentAtWork(session);
  const wanted = asked ?? (subagent ? subagent.fields.model : BUILT_INS.get(name)?.model);
  const model = run.models(name, typeof wanted === "string" ? wanted : undefined, parent.model);
  const id = `${name}#${run.usage.length}`;
  const worker = new Worker(run, { id, session, model, parent, maxTurns: turnLimit(subagent?.fields, run.limits) });
  for (const tool of parent.tools.values())
    if (!(tool.mayWriteElsewhere && isReadOnly(session))) worker.tools.set(tool.name, tool);
  worker.emit({ type: "subagent-start", model: model.name, parent: parent.id });
  const { ending, why } = await withServers(worker, subagent ? subagentServers(session, subagent) : [], async () => {
    await fire(worker, "SubagentStart", { subject: name });
    await loadInstructions(worker, "session_start");
    worker.add({ role: "user", text: task });
    return work(worker, task).finally(() => worker.retire());
  });
  worker.emit({ type: "subagent-end", ending });
  const summary = ending === "done" ? worker.answer : "";
  worker.usage.keptOutTokens = Math.max(0, worker.messageTokens - roughTokens(task) - roughTokens(summary));
  if (ending !== "done") throw new Error(`The subagent ${name} stopped before it had finished. ${why}`);
  return summary;
}

async function runInOwnFolder(parent: Worker, delegation: Delegation): Promise<string> {
  const { name, isolation = fieldsOf(parent.session, name)?.isolation } = delegation;
  const session = sessionsOf(parent.session)(name);
  if (isolation !== "worktree") return converse(parent, session, delegation);
  const worktree = openWorktree(session, name);
  const tidy = (): string => {
    const kept = worktree.close();
    if (kept) parent.notice(kept);
    return kept ? `\n\n${kept}` : "";
  };
  return converse(parent, worktree.session, delegation).then(
    (summary) => summary + tidy(),
    (error: Error) => Promise.reject(new Error(error.message + tidy())),
  );
}

/** Runs a subagent in a conversation of its own, and gives its last message. It waits its turn if too many are at work. */
export async function delegate(parent: Worker, delegation: Delegation): Promise<string> {
  const { running, limits } = parent.run;
  while (running.size >= limits.maxSubagents) {
    // A waiting subagent keeps its own slot, so waiting here could deadlock.
    if (parent.parent)
      throw new Error(`${limits.maxSubagents} subagents are at work, which is the limit. Do this yourself.`);
    await Promise.race(running);
  }
  parent.signal.throwIfAborted();
  const summary = runInOwnFolder(parent, delegation);
  const place: Promise<unknown> = Promise.allSettled([summary]).then(() => running.delete(place));
  running.add(place);
  return summary;
}
