import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel } from "ai";
import { memoize } from "../../../host/lazy.ts";
import { UserError } from "../../../host/user-error.ts";
import { type AssistantMessage, argumentsOf, type Message } from "../message.ts";
import type { Endpoint } from "./config.ts";
import { retryAfter } from "./failure.ts";
import type { Model, ModelRequest, Reply } from "./model.ts";

type SdkModel = Extract<LanguageModel, { specificationVersion: "v3" }>;
type SdkRequest = Parameters<SdkModel["doStream"]>[0];
type SdkMessage = SdkRequest["prompt"][number];

const CACHE_UP_TO_HERE = { providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } } };

const toSdk = memoize((message: Message): SdkMessage => {
  const { text } = message;
  if (message.role === "tool") {
    const output = { type: message.isError ? "error-text" : "text", value: text } as const;
    return { role: "tool", content: [{ type: "tool-result", toolCallId: message.id, toolName: message.tool, output }] };
  }
  if (message.role !== "assistant") return { role: "user", content: [{ type: "text", text }] };
  const thoughts = (message.reasoning ?? []).map(
    ({ text, provider }) => ({ type: "reasoning", text, providerOptions: provider }) as const,
  );
  const calls = message.calls.map((call) => ({
    ...({ type: "tool-call", toolCallId: call.id, toolName: call.tool } as const),
    ...{ input: argumentsOf(call) ?? {}, providerOptions: call.provider },
  }));
  // Anthropic refuses blank text, and a message with nothing in it.
  const said = text.trim() ? text : calls.length === 0 && "(no answer)";
  return {
    role: "assistant",
    content: [...thoughts, ...(said ? [{ type: "text", text: said } as const] : []), ...calls],
  };
});

function sdkRequest({ system, messages, tools }: ModelRequest): SdkRequest {
  const prompt: SdkMessage[] = [{ role: "system", content: system }, ...messages.map(toSdk)];
  return {
    prompt: prompt.map((one, at) => (at === 0 || at === messages.length ? { ...one, ...CACHE_UP_TO_HERE } : one)),
    tools: tools.map(({ name, description, parameters }) => ({
      type: "function",
      name,
      description,
      inputSchema: parameters,
    })),
  };
}

/** The provider's stream is read directly: `streamText` would validate the whole conversation again at every turn. */
async function readReply(
  sdk: SdkModel,
  request: ModelRequest,
  abortSignal: AbortSignal,
  heard: () => void,
): Promise<Reply> {
  const { stream } = await sdk.doStream({ ...sdkRequest(request), abortSignal });
  const message: AssistantMessage = { role: "assistant", text: "", calls: [] };
  let reply: Reply | undefined;
  for (const reader = stream.getReader(); ; heard()) {
    const { value: part } = await reader.read();
    if (!part) break;
    if (part.type === "error") throw part.error;
    if (part.type === "text-delta") {
      message.text += part.delta;
      request.onText(part.delta);
    } else if (part.type === "reasoning-start") {
      message.reasoning = [...(message.reasoning ?? []), { text: "", provider: part.providerMetadata }];
    } else if (part.type === "reasoning-delta") {
      const thought = message.reasoning?.at(-1);
      if (thought)
        Object.assign(thought, {
          text: thought.text + part.delta,
          provider: part.providerMetadata ?? thought.provider,
        });
    } else if (part.type === "tool-call") {
      const id = part.toolCallId || randomUUID();
      message.calls.push({ id, tool: part.toolName, input: part.input, provider: part.providerMetadata });
    } else if (part.type === "finish") {
      const { usage, finishReason } = part;
      if (finishReason.unified === "content-filter") throw new UserError("The provider declined to answer.");
      const [inputTokens, outputTokens] = [usage.inputTokens.total, usage.outputTokens.total];
      reply = { message, inputTokens, outputTokens, isCutShort: finishReason.unified === "length" };
    }
  }
  if (!reply) throw new Error("the stream ended early");
  return reply;
}

async function oneTry(sdk: SdkModel, request: ModelRequest, silenceMs: number): Promise<Reply> {
  const connection = new AbortController();
  const hangUp = (): void => connection.abort();
  const silence = new Error(`it sent nothing for ${silenceMs / 1000} s`);
  const timer = setTimeout(() => connection.abort(silence), silenceMs);
  request.signal.addEventListener("abort", hangUp);
  try {
    return await readReply(sdk, request, connection.signal, () => timer.refresh());
  } catch (error) {
    hangUp();
    throw connection.signal.reason === silence ? silence : error;
  } finally {
    clearTimeout(timer);
    request.signal.removeEventListener("abort", hangUp);
  }
}

export function providerModel(endpoint: Endpoint, id: string, apiKey: string | undefined): Model {
  const { name, api, url: baseURL, window } = endpoint;
  const sdk =
    api === "anthropic"
      ? createAnthropic({ baseURL, apiKey: apiKey ?? "none" })(id)
      : createOpenAICompatible({ name: "openai", baseURL, apiKey, includeUsage: true })(id);
  return {
    name: `${name}/${id}`,
    window,
    async reply(request) {
      for (let attempt = 0; ; attempt++) {
        request.signal.throwIfAborted();
        try {
          return await oneTry(sdk, request, endpoint.silenceSeconds * 1000);
        } catch (error) {
          if (request.signal.aborted || error instanceof UserError) throw error;
          const { cause, waitMs } = retryAfter(error, attempt, endpoint);
          request.onRetry(cause, waitMs);
          await sleep(waitMs, undefined, { signal: request.signal });
        }
      }
    },
  };
}
