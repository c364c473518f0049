import * as v from "valibot";
import { isRecord, jsonIn } from "../../syntax/formats/record.ts";

/** What a provider wants back with the part that it came on, such as the signature of its reasoning. */
const providerData = v.optional(v.record(v.string(), v.record(v.string(), v.any())));

const call = v.object({
  id: v.string(),
  tool: v.string(),
  /** As the model wrote it, which may not be JSON. */
  input: v.string(),
  provider: providerData,
});

/** One message of a conversation, as a transcript stores it. */
export const messageSchema = v.variant("role", [
  v.object({ role: v.literal("user"), text: v.string(), files: v.optional(v.array(v.string())) }),
  v.object({
    role: v.literal("assistant"),
    text: v.string(),
    provider: providerData,
    calls: v.array(call),
    reasoning: v.optional(v.array(v.object({ text: v.string(), provider: providerData }))),
  }),
  v.object({
    role: v.literal("tool"),
    id: v.string(),
    tool: v.string(),
    text: v.string(),
    isError: v.boolean(),
    refused: v.optional(v.boolean()),
  }),
  /** It replaces every message before it. */
  v.object({ role: v.literal("summary"), text: v.string() }),
]);

export type Message = v.InferOutput<typeof messageSchema>;
export type AssistantMessage = Extract<Message, { role: "assistant" }>;
export type ModelCall = v.InferOutput<typeof call>;

/** A call's arguments. Undefined unless they are a JSON object. */
export function argumentsOf({ input }: ModelCall): Record<string, unknown> | undefined {
  const value = jsonIn(input.trim() || "{}");
  return isRecord(value) ? value : undefined;
}

export const messageText = (message: Message): string =>
  message.role === "assistant"
    ? [message.text, ...message.calls.map(({ tool, input }) => `${tool} ${input}`)].join("\n")
    : message.text;

/** A cheap estimate, since it runs at every turn. The provider's own count replaces it at the next reply. */
export const CHARACTERS_PER_TOKEN = 3.5;
export const roughTokens = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);
