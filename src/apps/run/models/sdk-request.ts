import { createHash } from "node:crypto";
import { memoize } from "../../../host/lazy.ts";
import { type AssistantMessage, argumentsOf, type Message, type ModelCall } from "../message.ts";
import type { SdkRequest } from "./apis.ts";
import type { Dialect } from "./dialect.ts";
import type { ModelRequest } from "./model.ts";

type SdkMessage = SdkRequest["prompt"][number];

const CACHE_UP_TO_HERE = { providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } } };
const ACCEPTED_NAME = /^[\w-]{1,64}$/;

/** A tool's name in a form that every provider accepts. Rules, hooks and the transcript keep the real one. */
export function nameForProvider(name: string): string {
  if (ACCEPTED_NAME.test(name)) return name;
  const plain = name.replace(/[^\w-]/g, "_");
  const hash = createHash("sha256").update(name).digest("hex").slice(0, 8);
  // The start names the MCP server, and the end names the tool.
  return `${plain.slice(0, 22)}_${hash}_${plain.slice(22).slice(-32)}`;
}

/** The Chat Completions package files Gemini's signature under the server's name, but sends back only `google`'s. */
function providerDataOf({ provider }: ModelCall): ModelCall["provider"] {
  const thoughtSignature = provider?.openai?.thoughtSignature;
  return thoughtSignature ? { google: { thoughtSignature } } : provider;
}

const toSdk = memoize((message: Message): SdkMessage => {
  const { text } = message;
  if (message.role === "tool") {
    const output = { type: message.isError ? "error-text" : "text", value: text } as const;
    const toolName = nameForProvider(message.tool);
    return { role: "tool", content: [{ type: "tool-result", toolCallId: message.id, toolName, output }] };
  }
  if (message.role !== "assistant") return { role: "user", content: [{ type: "text", text }] };
  const thoughts = (message.reasoning ?? []).map(
    ({ text, provider }) => ({ type: "reasoning", text, providerOptions: provider }) as const,
  );
  const calls = message.calls.map((call) => ({
    type: "tool-call" as const,
    toolCallId: call.id,
    toolName: nameForProvider(call.tool),
    input: argumentsOf(call) ?? {},
    providerOptions: providerDataOf(call),
  }));
  // Anthropic refuses blank text, and a message with nothing in it.
  const said = text.trim() ? text : calls.length === 0 && "(no answer)";
  const texts = said ? [{ type: "text", text: said, providerOptions: message.provider } as const] : [];
  return { role: "assistant", content: [...thoughts, ...texts, ...calls] };
});

const withoutSignatures = ({ role, text, calls }: AssistantMessage): AssistantMessage => ({
  role,
  text,
  calls: calls.map(({ id, tool, input }) => ({ id, tool, input })),
});

function asAccepted(message: Message, { unverifiable, refusesReasoning }: Dialect): Message {
  if (message.role !== "assistant") return message;
  if (unverifiable?.has(message)) return withoutSignatures(message);
  return refusesReasoning && message.reasoning ? { ...message, reasoning: undefined } : message;
}

function promptOf({ system, messages }: ModelRequest, dialect: Dialect): SdkMessage[] {
  const prompt: SdkMessage[] = [{ role: "system", content: system }];
  for (const message of messages) {
    const [last, next] = [prompt.at(-1), toSdk(asAccepted(message, dialect))];
    // Gemini wants the results of one reply's calls in one message.
    if (last?.role === "tool" && next.role === "tool")
      prompt[prompt.length - 1] = { role: "tool", content: [...last.content, ...next.content] };
    else prompt.push(next);
  }
  return prompt.map((one, at) => (at === 0 || at === prompt.length - 1 ? { ...one, ...CACHE_UP_TO_HERE } : one));
}

export function sdkRequest(request: ModelRequest, dialect: Dialect, maxOutputTokens?: number): SdkRequest {
  const isResponses = dialect.api === "openai-responses";
  const prompt = promptOf(request, dialect);
  const tools = request.tools.map(({ name, description, parameters }) => ({
    type: "function" as const,
    name: nameForProvider(name),
    description,
    inputSchema: parameters,
    // Unless told otherwise, the Responses API makes every optional argument required.
    strict: isResponses ? false : undefined,
  }));
  // OpenAI then keeps no copy of the conversation, and returns its reasoning encrypted for the transcript.
  if (isResponses) return { prompt, tools, maxOutputTokens, providerOptions: { openai: { store: false } } };
  if (dialect.refusesMaxTokens)
    return { prompt, tools, providerOptions: { openai: { max_completion_tokens: maxOutputTokens } } };
  return { prompt, tools, maxOutputTokens };
}
