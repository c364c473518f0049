import { messageOf } from "../../host/user-error.ts";
import { currentToolName, filesTouchedBy } from "../../knowledge/agents/claude/runtime.ts";
import type { ContextFile } from "../../knowledge/agents/context.ts";
import type { AgentEvent } from "../report/run/events.ts";
import { watchCall } from "./after-call.ts";
import { passGate } from "./gate.ts";
import { type Call, fire, objection } from "./hooks.ts";
import { argumentsOf, type ModelCall } from "./message.ts";
import { bounded } from "./tools/tool.ts";
import type { Worker } from "./worker.ts";

type Result = Omit<Extract<AgentEvent, { type: "result" }>, "type" | "id" | "tool">;

const INTERRUPTED = "The run was interrupted.";

/** An object, since hooks take it apart: `.tool_response.filePath`, `.tool_response.stdout`. */
function responseFor({ tool, input: { file_path: filePath } }: Call, text: string): object {
  if (tool === "Bash") return { stdout: text, stderr: "", interrupted: false };
  return tool === "Read" ? { type: "text", file: { filePath, content: text } } : { filePath, success: true, text };
}

/** Tells the user and the InstructionsLoaded hooks of files that have reached the model. */
export async function announce(
  worker: Worker,
  files: readonly ContextFile[],
  reason?: string,
  trigger?: string,
): Promise<void> {
  if (files.length === 0) return;
  worker.emit({ type: "loaded", files: files.map(({ path }) => path) });
  const instructions = files.filter(({ kind }) => kind === "instructions" || kind === "rule" || kind === "import");
  for (const { path, scope, patterns, importedAt } of instructions) {
    const subject = importedAt ? "include" : (reason ?? (patterns ? "path_glob_match" : "nested_traversal"));
    const fields = {
      ...{ file_path: path, memory_type: scope.replace(/^./, (letter) => letter.toUpperCase()), load_reason: subject },
      ...{ globs: patterns, trigger_file_path: trigger, parent_file_path: importedAt?.file },
    };
    await fire(worker, "InstructionsLoaded", { subject, fields });
  }
}

async function bringInstructions(worker: Worker, call: Call): Promise<void> {
  for (const path of filesTouchedBy(worker.session, call)) {
    const { files, text } = worker.instructions.touch(path);
    if (text) worker.inbox.push({ role: "user", text, files: files.map((file) => file.path) });
    await announce(worker, files, undefined, path);
  }
}

async function attempt(worker: Worker, asked: ModelCall): Promise<Result> {
  const name = currentToolName(asked.tool);
  const [tool, given] = [worker.tools.get(name), argumentsOf(asked)];
  if (!tool)
    return { outcome: "refused", decision: "deny", by: "no such tool", text: `There is no tool ${asked.tool}.` };
  if (!given)
    return {
      outcome: "failed",
      text: "The arguments are not a whole JSON object, so nothing ran. Make the call again.",
    };
  const { refusal, decision, by, input, confinement, judgement } = await passGate(worker, {
    ...{ id: asked.id, tool: name },
    input: tool.checked(given, worker.session),
  });
  if (worker.signal.aborted) return { outcome: "failed", text: INTERRUPTED };
  if (refusal !== undefined) return { outcome: "refused", decision, by, text: refusal };

  const call = { id: asked.id, tool: name, input };
  const judgeResult = watchCall(worker, call, judgement);
  const { text, failed } = await tool.run(input, { worker, confinement }).then(
    (text) => ({ text, failed: false }),
    (error) => ({ text: messageOf(error), failed: true }),
  );
  if (worker.signal.aborted) return { outcome: "failed", decision, by, text: `${text}\n${INTERRUPTED}` };
  await bringInstructions(worker, call);
  await judgeResult();
  const readings = failed
    ? await fire(worker, "PostToolUseFailure", { call, fields: { error: text, is_interrupt: false } })
    : await fire(worker, "PostToolUse", { call, fields: { tool_response: responseFor(call, text) } });
  const feedback = objection(readings);
  if (feedback) worker.tell(`The ${name} call has run. ${feedback}`);
  return { outcome: failed ? "failed" : "ok", decision, by, text };
}

/** Never rejects: whatever goes wrong becomes text for the model. */
export async function makeCall(worker: Worker, asked: ModelCall): Promise<Result> {
  const { id, tool } = asked;
  if (worker.signal.aborted || worker.halted)
    return { outcome: "failed", text: "The run ended before this call was made." };
  worker.emit({ type: "call", id, tool, input: argumentsOf(asked) ?? asked.input });
  const whole = await attempt(worker, asked).catch((error): Result => ({ outcome: "failed", text: messageOf(error) }));
  const result = { ...whole, text: bounded(worker.run.keys.redact(whole.text), worker) || "(no output)" };
  worker.emit({ type: "result", id, tool, ...result });
  return result;
}

/** In order, except that subagents run side by side. */
export async function makeCalls(worker: Worker, calls: readonly ModelCall[]): Promise<void> {
  const batch: Promise<object>[] = [];
  for (const call of calls) {
    const made = makeCall(worker, call).then(({ text, outcome }) => {
      worker.add({
        role: "tool",
        id: call.id,
        tool: call.tool,
        text,
        isError: outcome !== "ok",
        refused: outcome === "refused" || undefined,
      });
      return { tool_name: call.tool, tool_input: argumentsOf(call), tool_use_id: call.id, tool_response: text };
    });
    batch.push(made);
    if (currentToolName(call.tool) !== "Agent") await made;
  }
  if (batch.length === 0) return;
  const blocked = objection(await fire(worker, "PostToolBatch", { fields: { tool_calls: await Promise.all(batch) } }));
  if (blocked) worker.halted = { ending: "hook", why: blocked };
}
