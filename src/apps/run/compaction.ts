import { CHARACTERS_PER_TOKEN, type Message, messageText, roughTokens } from "./message.ts";
import { WindowFull } from "./models/model.ts";
import { askModel } from "./request.ts";
import { withoutMiddle } from "./tools/tool.ts";
import type { Worker } from "./worker.ts";

const SYSTEM =
  "Summarise this conversation of a coding agent, so that it can go on from your summary alone. Keep what was asked, what is done, what was learned, the files involved, what was refused, and what is left to do.";
const HEADING = "The conversation so far was compacted into this summary.\n\n";
const SHARE_OF_WINDOW = 0.6;
const MAX_TRIES = 3;

async function summaryOf(worker: Worker, conversation: string): Promise<string> {
  let room =
    Math.min(worker.model.window, worker.contextTokens / SHARE_OF_WINDOW) * SHARE_OF_WINDOW * CHARACTERS_PER_TOKEN;
  for (let tries = 1; ; tries++, room /= 3) {
    const text = withoutMiddle(conversation, Math.floor(room), "");
    const messages: Message[] = [{ role: "user", text }];
    try {
      return (await askModel(worker, { purpose: "summary", system: SYSTEM, messages, tools: [] }, roughTokens(text)))
        .message.text;
    } catch (error) {
      // The real window may be smaller than the one that was configured.
      if (!(error instanceof WindowFull) || tries === MAX_TRIES) throw error;
    }
  }
}

/** Replaces the conversation with a summary of it. The task stays word for word, since a summary may distort it. */
export async function summarise(worker: Worker, task: string): Promise<void> {
  // Instruction files are left out, because they load again when they apply.
  const said = worker.messages.filter((message) => !("files" in message && message.files));
  const summary = await summaryOf(
    worker,
    said.map((message) => `[${message.role}]\n${messageText(message)}`).join("\n\n"),
  );
  if (summary.trim() === "") throw new Error("The window is full, and the model gave no summary to go on from.");
  worker.messages = [];
  worker.add({ role: "summary", text: `${HEADING}${summary}\n\nThe task, as it was given:\n\n${task}` });
  worker.filesRead.clear();
}
