import { randomUUID } from "node:crypto";
import { UserError } from "../../../host/user-error.ts";
import type { AssistantMessage } from "../message.ts";
import type { SdkModel } from "./apis.ts";
import { type ModelRequest, type Reply, WindowFull } from "./model.ts";
import { nameForProvider } from "./sdk-request.ts";

type Stream = Awaited<ReturnType<SdkModel["doStream"]>>["stream"];
type Part = Stream extends ReadableStream<infer Each> ? Each : never;
type FinishReason = Extract<Part, { type: "finish" }>["finishReason"];
type Thought = NonNullable<AssistantMessage["reasoning"]>[number];
type Outcome = "whole" | "cut-short" | "window-full" | "declined" | "broken" | "unknown";

/** Providers' own finish reasons, where the AI SDK does not know one or files it too broadly. */
const RAW_REASONS: readonly [RegExp, Outcome][] = [
  [/^(stop|end_turn|stop_sequence|eos|eos_token|tool_calls?|tool_use|function_call)$/i, "whole"],
  [/^(pause_turn|max_tokens)$/i, "cut-short"],
  [/^(model_context_window_exceeded|model_length)$/, "window-full"],
  [/^(error|network_error|abort|insufficient_system_resource)$|MALFORMED_|UNEXPECTED_TOOL_CALL/, "broken"],
];

function outcomeOf({ unified, raw }: FinishReason, { calls }: AssistantMessage): Outcome {
  if (unified === "content-filter") return "declined";
  if (unified === "tool-calls" && calls.length === 0) return "broken";
  const known = RAW_REASONS.find(([pattern]) => pattern.test(raw ?? ""))?.[1];
  if (known) return known;
  if (unified === "length") return "cut-short";
  // The SDK reports "tool-calls" for any reason that OpenAI gives for an incomplete reply, if the reply has a call.
  if (raw) return "unknown";
  return unified === "stop" || unified === "tool-calls" ? "whole" : "broken";
}

/** Throws unless the reply can be used. A plain `Error` is worth another try. */
function isCutShort(reason: FinishReason, message: AssistantMessage): boolean {
  const named = reason.raw ? ` (${reason.raw})` : "";
  switch (outcomeOf(reason, message)) {
    case "whole":
      return false;
    case "cut-short":
      return true;
    case "window-full":
      throw new WindowFull(`The reply stopped at the end of the model's window${named}.`);
    case "declined":
      throw new UserError(`The provider declined to answer${named}.`);
    case "broken":
      throw new Error(`the stream ended early${named}`);
    case "unknown":
      throw new UserError(`The provider ended its reply for an unknown reason${named}, so the reply was not used.`);
  }
}

/** Reads the provider's stream directly: `streamText` would validate the whole conversation again at every turn. */
export async function readReply(stream: Stream, request: ModelRequest, onPart: () => void): Promise<Reply> {
  const message: AssistantMessage = { role: "assistant", text: "", calls: [] };
  const thoughts = new Map<string, Thought>();
  let finish: Extract<Part, { type: "finish" }> | undefined;
  for await (const part of stream) {
    onPart();
    switch (part.type) {
      case "error":
        throw part.error;
      case "text-delta":
      case "text-end":
        message.provider = part.providerMetadata ?? message.provider;
        if (part.type === "text-delta" && part.delta) {
          message.text += part.delta;
          request.onText(part.delta);
        }
        break;
      case "reasoning-start": {
        const thought = { text: "", provider: part.providerMetadata };
        thoughts.set(part.id, thought);
        message.reasoning = [...(message.reasoning ?? []), thought];
        break;
      }
      case "reasoning-delta":
      case "reasoning-end": {
        const thought = thoughts.get(part.id);
        if (!thought) break;
        thought.provider = part.providerMetadata ?? thought.provider;
        if (part.type === "reasoning-delta") thought.text += part.delta;
        break;
      }
      case "tool-call": {
        const tool = request.tools.find(({ name }) => nameForProvider(name) === part.toolName)?.name ?? part.toolName;
        const id = part.toolCallId || randomUUID();
        message.calls.push({ id, tool, input: part.input, provider: part.providerMetadata });
        break;
      }
      case "finish":
        finish = part;
    }
  }
  if (!finish) throw new Error("the stream ended early");
  return {
    message,
    inputTokens: finish.usage.inputTokens.total,
    outputTokens: finish.usage.outputTokens.total,
    isCutShort: isCutShort(finish.finishReason, message),
  };
}
