import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type Conversation, callId, type Pipes, PROMPT } from "./client.ts";

type ServerEvent = string | Readonly<Record<string, unknown>>;

function eventText(event: ServerEvent): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

/** Serves a fake model on loopback until the process ends. Requests whose path has the given ending get `reply`. */
export async function serveModel<Body>(ending: string, reply: (body: Body) => readonly ServerEvent[]): Promise<string> {
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    if (!body || !request.url?.split("?")[0]?.endsWith(ending)) return response.writeHead(404).end("{}");
    const events = reply(JSON.parse(body));
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(eventText).join(""));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

interface ChatRequest {
  readonly model: string;
  readonly messages: readonly { readonly role: string; readonly content: unknown }[];
}

function chatReply(next: Conversation["next"], request: ChatRequest) {
  const results = request.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  const call = next(request, results);
  const id = callId(results.length);
  const made = call && {
    index: 0,
    id,
    type: "function",
    function: { name: call.tool, arguments: JSON.stringify(call.input) },
  };
  const delta = { role: "assistant", ...(made ? { tool_calls: [made] } : { content: "done" }) };
  const choices = [{ index: 0, delta, finish_reason: made ? "tool_calls" : "stop" }];
  const usage = { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 };
  return [
    { id: `chat_${id}`, object: "chat.completion.chunk", created: 0, model: request.model, choices, usage },
    "[DONE]",
  ];
}

/** `serveModel` for OpenAI's Chat Completions. It gives the base URL. */
export const serveChatModel = async (next: Conversation["next"]): Promise<string> =>
  `${await serveModel("/v1/chat/completions", (request: ChatRequest) => chatReply(next, request))}/v1`;

/** Waits for a non-interactive client to finish. */
export async function runHeadless({ messages, close }: Pipes): Promise<void> {
  close();
  for await (const _ of messages);
}

interface RpcMessage<Params> {
  readonly id?: number;
  readonly method?: string;
  readonly params: Params;
  readonly result?: unknown;
  readonly error?: { readonly message: string };
}

/** JSON-RPC with a client. `answer` gets its requests and notices. */
export function connect<Params>({ messages, say }: Pipes, answer: (method: string, params: Params) => unknown) {
  const waiting: { resolve(result: unknown): void; reject(error: Error): void }[] = [];
  async function listen(): Promise<void> {
    for await (const { id, method, params, result, error } of messages as AsyncIterable<RpcMessage<Params>>) {
      const reply = method === undefined ? undefined : answer(method, params);
      if (id === undefined) continue;
      if (method !== undefined) say({ jsonrpc: "2.0", id, result: reply });
      else if (error) waiting[id]?.reject(new Error(error.message));
      else waiting[id]?.resolve(result);
    }
    for (const { reject } of waiting) reject(new Error("The client ended."));
  }
  const ended = listen();
  const call = <Result>(method: string, params: object): Promise<Result> =>
    new Promise((resolve, reject) =>
      say({ jsonrpc: "2.0", id: waiting.push({ resolve, reject }) - 1, method, params }),
    );
  return { call, ended };
}

/** Runs a client that takes `-p`, or, if the script has an answer, talks to it as an editor would, over ACP. */
export async function runPrompt(
  { script, start }: Conversation,
  args: readonly string[],
  env: Readonly<Record<string, string>>,
): Promise<void> {
  const common = [...args, ...(script.args ?? [])];
  if (!script.answer) return runHeadless(start([...common, "-p", PROMPT], env));
  const wanted = script.answer === "allow" ? "allow_once" : "reject_once";
  const { call } = connect<{ options: { kind: string; optionId: string }[] }>(
    start([...common, "--acp"], env),
    (method, params) => {
      if (method !== "session/request_permission") return {};
      return {
        outcome: { outcome: "selected", optionId: params.options.find(({ kind }) => kind === wanted)?.optionId },
      };
    },
  );
  await call("initialize", { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId } = await call<{ sessionId: string }>("session/new", { cwd: process.cwd(), mcpServers: [] });
  await call("session/prompt", { sessionId, prompt: [{ type: "text", text: PROMPT }] });
}
