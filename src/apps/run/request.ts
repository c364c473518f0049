import { messageText, roughTokens } from "./message.ts";
import type { ModelRequest, Reply } from "./models/model.ts";
import type { Worker } from "./worker.ts";

type Content = Pick<ModelRequest, "purpose" | "system" | "messages" | "tools">;

/** Asks the agent's model, and counts the tokens. `estimate` stands in where the server does not count. */
export async function askModel(
  worker: Worker,
  content: Content,
  estimate: number,
): Promise<Reply & { tokens: number }> {
  const { redact } = worker.run.keys;
  const reply = await worker.model.reply({
    ...content,
    signal: worker.signal,
    onText: (text) => content.purpose === "turn" && worker.emit({ type: "text", text }),
    onNotice: (text) => worker.notice(text),
    onRetry: (cause, waitMs) => worker.emit({ type: "retry", cause: redact(cause), waitMs }),
  });
  const [input, output] = [
    reply.inputTokens || estimate,
    reply.outputTokens || roughTokens(messageText(reply.message)),
  ];
  worker.usage.inputTokens += input;
  worker.usage.outputTokens += output;
  return { ...reply, tokens: input + output };
}
