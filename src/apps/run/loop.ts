import { setImmediate as yieldToEvents } from "node:timers/promises";
import { messageOf } from "../../host/user-error.ts";
import { offersTool } from "../../knowledge/agents/claude/runtime.ts";
import { announce, makeCalls } from "./calls.ts";
import { summarise } from "./compaction.ts";
import { finishChecks } from "./finishing.ts";
import { fire } from "./hooks.ts";
import { messageText, roughTokens } from "./message.ts";
import { type Reply, WindowFull } from "./models/model.ts";
import { askModel } from "./request.ts";
import type { Tool } from "./tools/tool.ts";
import type { Finish, Worker } from "./worker.ts";

/** Compact at this share of the window. The rest leaves room for the reply, and for a low estimate. */
const COMPACT_AT = 0.8;
/** Compact only if the messages take this share of the window, or long instructions would trigger it every turn. */
const LEAST_TO_FREE = 0.1;
const CUT_SHORT = "Your reply was cut at the limit on its length. Go on from there, in smaller pieces.";
const MAX_EMPTY_REPLIES = 3;
const ALL_SPENT_ON_REASONING = `${MAX_EMPTY_REPLIES} replies in a row reached the output limit before the model said anything. Raise --max-output-tokens.`;

function offeredTools({ tools, session, depth, run }: Worker): Tool[] {
  const isTooDeep = (name: string): boolean => name === "Agent" && depth >= run.limits.maxDepth;
  return [...tools.values()].filter(({ name }) => offersTool(session, name) && !isTooDeep(name));
}

/** Gives the agent the instructions that it starts with. */
export async function loadInstructions(worker: Worker, reason: "session_start" | "compact"): Promise<void> {
  const { instructions, messages } = worker;
  const tools = offeredTools(worker);
  const files = instructions.begin(tools.map(({ name }) => name));
  instructions.system = worker.run.keys.redact(instructions.system);
  instructions.assumeSent(messages.flatMap((message) => (message.role === "user" && message.files) || []));
  worker.fixedTokens = roughTokens(instructions.system + JSON.stringify(tools));
  worker.contextTokens = worker.fixedTokens + roughTokens(messages.map(messageText).join());
  await announce(worker, files, reason);
}

async function compact(worker: Worker, task: string): Promise<void> {
  const tokensBefore = worker.contextTokens;
  await fire(worker, "PreCompact", { subject: "auto", fields: { trigger: "auto", custom_instructions: "" } });
  worker.emptyInbox();
  await summarise(worker, task);
  worker.instructions.readAgain();
  await loadInstructions(worker, "compact");
  worker.emit({ type: "compacted", tokensBefore, tokensAfter: worker.contextTokens });
  await fire(worker, "PostCompact", {
    subject: "auto",
    fields: { trigger: "auto", compact_summary: worker.messages[0]?.text },
  });
  if (!worker.parent) await fire(worker, "SessionStart", { subject: "compact", fields: { source: "compact" } });
  worker.emptyInbox();
}

const isFull = ({ contextTokens, fixedTokens, model: { window } }: Worker): boolean =>
  contextTokens > window * COMPACT_AT && contextTokens - fixedTokens > window * LEAST_TO_FREE;

async function nextReply(worker: Worker, task: string, tools: readonly Tool[]): Promise<Reply> {
  const ask = async (): Promise<Reply> => {
    const { instructions, messages, contextTokens } = worker;
    const reply = await askModel(
      worker,
      { purpose: "turn", system: instructions.system, messages, tools },
      contextTokens,
    );
    worker.add(reply.message);
    worker.contextTokens = reply.tokens;
    return reply;
  };
  const canShrink = (): boolean => worker.messages.some(({ role }) => role === "assistant");
  if (isFull(worker) && canShrink()) await compact(worker, task);
  try {
    return await ask();
  } catch (error) {
    if (!(error instanceof WindowFull && canShrink())) throw error;
    await compact(worker, task);
    return ask();
  }
}

function limitReached({ usage, maxTurns, run }: Worker): Finish | undefined {
  if (usage.turns >= maxTurns) return { ending: "max-turns", why: `It reached its limit of ${maxTurns} turns.` };
  const { maxTokens = Infinity } = run.limits;
  const spent = run.usage.reduce((sum, one) => sum + one.inputTokens + one.outputTokens, 0);
  return spent >= maxTokens
    ? { ending: "max-tokens", why: `The run reached its limit of ${maxTokens} tokens.` }
    : undefined;
}

async function takeTurns(worker: Worker, task: string): Promise<Finish> {
  const [tools, mayFinish] = [offeredTools(worker), finishChecks(worker)];
  for (let answerSoFar = "", emptyReplies = 0; ; ) {
    // Yield to the event loop, or a scripted model would never let Ctrl-C through.
    await yieldToEvents();
    worker.emptyInbox();
    worker.signal.throwIfAborted();
    const stop = worker.halted ?? limitReached(worker);
    if (stop) return stop;
    const { message, isCutShort } = await nextReply(worker, task, tools);
    worker.usage.turns++;
    worker.answer = answerSoFar + message.text;
    answerSoFar = isCutShort && message.calls.length === 0 ? worker.answer : "";
    emptyReplies = isCutShort && !message.text && message.calls.length === 0 ? emptyReplies + 1 : 0;
    if (emptyReplies === MAX_EMPTY_REPLIES) return { ending: "error", why: ALL_SPENT_ON_REASONING };
    if (isCutShort) worker.tell(CUT_SHORT);
    await makeCalls(worker, message.calls);
    if (message.calls.length > 0 || worker.inbox.length > 0) continue;
    const finish = await (worker.background.size > 0 ? Promise.race(worker.background) : mayFinish());
    if (finish) return finish;
  }
}

/** Runs an agent until it finishes. Call `loadInstructions` first. Never rejects. */
export async function work(worker: Worker, task: string): Promise<Finish> {
  try {
    return await takeTurns(worker, task);
  } catch (error) {
    if (worker.signal.aborted) return { ending: "interrupted", why: "It was interrupted." };
    const advice =
      error instanceof WindowFull ? " The instructions and the task alone do not fit the model's window." : "";
    const why = worker.run.keys.redact(messageOf(error)) + advice;
    if (!worker.parent) await fire(worker, "StopFailure", { fields: { error: "unknown", error_details: why } });
    return { ending: "error", why };
  }
}
