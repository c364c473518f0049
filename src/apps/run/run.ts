import { shortPath } from "../../host/paths.ts";
import {
  claudeSubagents,
  modeOf,
  roleOf,
  sessionServers,
  settingsFiles,
  subagentAtWork,
  subagentServers,
} from "../../knowledge/agents/claude/runtime.ts";
import { MAIN, type RunEnd } from "../report/run/events.ts";
import { fire } from "./hooks.ts";
import { loadInstructions, work } from "./loop.ts";
import { takePrompt } from "./prompt.ts";
import { turnLimit } from "./subagents.ts";
import { withServers } from "./tools/servers.ts";
import { type Finish, type Run, type RunSetup, Worker } from "./worker.ts";

const SESSION_END_MS = 1500;

function mainWorker(run: Run): Worker {
  const { session, limits } = run;
  // Throws for a name that nothing defines.
  if (session.subagent) roleOf(session, session.subagent, false);
  const fields = subagentAtWork(session)?.fields;
  const model = run.models(undefined, typeof fields?.model === "string" ? fields.model : undefined);
  const worker = new Worker(run, { id: MAIN, session, model, maxTurns: turnLimit(fields, limits) });
  worker.messages = [...run.transcript.history];
  for (const tool of run.tools) worker.tools.set(tool.name, tool);
  return worker;
}

async function converse(worker: Worker, prompt: string): Promise<Finish> {
  const source = worker.messages.length > 0 ? "resume" : "startup";
  await fire(worker, "SessionStart", { subject: source, fields: { source, model: worker.model.name } });
  await loadInstructions(worker, "session_start");
  const blocked = await takePrompt(worker, prompt);
  const task = [worker.run.transcript.firstPrompt, prompt].filter(Boolean).join("\n\nAnd later: ");
  return blocked ? { ending: "hook", why: blocked } : work(worker, task);
}

function noteIgnoredFiles(worker: Worker): void {
  const { session } = worker;
  const at = (path: string, line: number): string => `${shortPath(path, session.cwd, session.host.home)}:${line}`;
  for (const { path, dropped } of settingsFiles(session))
    if (dropped) worker.notice(`${at(path, dropped.line)} is ignored, with its rules and hooks: ${dropped.why}.`);
  for (const { path, line, reason, why } of claudeSubagents(session).dropped)
    if (reason !== "overridden" && reason !== "no-frontmatter")
      worker.notice(`${at(path, line)} defines no subagent, because ${why}.`);
}

/** Runs one prompt to its end. It throws only when it cannot start. */
export async function runAgent(setup: RunSetup, prompt: string): Promise<RunEnd> {
  const run: Run = { ...setup, usage: [], running: new Set(), noticed: new Set() };
  const { session, transcript } = run;
  const worker = mainWorker(run);
  const mode = modeOf(session);
  run.emit({
    type: "start",
    version: 1,
    id: transcript.id,
    cwd: session.cwd,
    model: worker.model.name,
    mode,
    transcript: transcript.path,
  });
  noteIgnoredFiles(worker);
  const subagent = subagentAtWork(session);
  const servers = [...sessionServers(session), ...(subagent ? subagentServers(session, subagent) : [])];
  const { ending, why } = await withServers(worker, servers, () =>
    converse(worker, prompt).finally(() => worker.retire()),
  );
  await fire(worker, "SessionEnd", { subject: "other", fields: { reason: "other" }, graceMs: SESSION_END_MS });
  const { redact } = run.keys;
  const end: RunEnd = { type: "end", ending, answer: redact(worker.answer), why: why && redact(why), usage: run.usage };
  run.emit(end);
  return end;
}
