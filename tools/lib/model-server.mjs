// A scripted model on loopback that streams in the wire formats of Anthropic, OpenAI (both of them) and Gemini.
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
const argumentsOf = ({ input = {} }) => (typeof input === "string" ? input : JSON.stringify(input));

function anthropicEvents({ think, say, calls = [], tokens = 100, cutShort, finish }, newId) {
  const thought = [
    { type: "thinking_delta", thinking: think },
    { type: "signature_delta", signature: "signed" },
  ];
  const blocks = [
    ...(think ? [[{ type: "thinking", thinking: "" }, thought]] : []),
    ...(say ? [[{ type: "text", text: "" }, halves(say).map((text) => ({ type: "text_delta", text }))]] : []),
    ...calls.map((call) => [
      { type: "tool_use", id: newId(), name: call.tool, input: {} },
      halves(argumentsOf(call)).map((partial_json) => ({ type: "input_json_delta", partial_json })),
    ]),
  ];
  const stop_reason = finish ?? (cutShort ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn");
  return [
    { type: "message_start", message: { id: "msg_1", model: "scripted", usage: { input_tokens: tokens } } },
    ...blocks.flatMap(([content_block, deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 10 } },
    { type: "message_stop" },
  ];
}

function openAiEvents(
  { think, thinkField = "reasoning_content", signature, say, calls = [], tokens = 100, cutShort, finish },
  newId,
) {
  const signed = (index) => signature && index === 0 && { extra_content: { google: { thought_signature: signature } } };
  const chunk = (delta, finish_reason = null) => ({ id: "chat_1", choices: [{ index: 0, delta, finish_reason }] });
  return [
    ...(think ? [chunk({ role: "assistant", [thinkField]: think })] : []),
    ...(say ? halves(say).map((content) => chunk({ role: "assistant", content })) : []),
    ...calls.flatMap((call, index) => [
      chunk({
        tool_calls: [
          { index, id: newId(), type: "function", function: { name: call.tool, arguments: "" }, ...signed(index) },
        ],
      }),
      ...halves(argumentsOf(call)).map((part) => chunk({ tool_calls: [{ index, function: { arguments: part } }] })),
    ]),
    chunk({}, finish ?? (cutShort ? "length" : calls.length > 0 ? "tool_calls" : "stop")),
    { id: "chat_1", choices: [], usage: { prompt_tokens: tokens, completion_tokens: 10 } },
    "[DONE]",
  ];
}

function responsesEvents({ think, say, calls = [], tokens = 100, cutShort, finish }, newId) {
  const items = [
    ...(think ? [{ type: "reasoning", id: `rs_${newId()}` }] : []),
    ...(say
      ? [{ type: "message", id: `msg_${newId()}`, phase: calls.length > 0 ? "commentary" : "final_answer" }]
      : []),
    ...calls.map((call) => {
      const call_id = newId();
      return { type: "function_call", id: `fc_${call_id}`, call_id, name: call.tool, arguments: argumentsOf(call) };
    }),
  ];
  const reason = finish ?? (cutShort && "max_output_tokens");
  const usage = { input_tokens: tokens, output_tokens: 10 };
  return [
    { type: "response.created", response: { id: "resp_1", created_at: 1, model: "scripted" } },
    ...items.flatMap((item, output_index) => [
      { type: "response.output_item.added", output_index, item },
      ...(item.type === "message" ? halves(say) : []).map((delta) => ({
        type: "response.output_text.delta",
        item_id: item.id,
        output_index,
        delta,
      })),
      {
        type: "response.output_item.done",
        output_index,
        item: { ...item, status: "completed", ...(item.type === "reasoning" && { encrypted_content: think }) },
      },
    ]),
    reason
      ? { type: "response.incomplete", response: { usage, incomplete_details: { reason } } }
      : { type: "response.completed", response: { usage } },
  ];
}

/** Gemini signs the first call of a reply, or else an empty text at its end. */
function googleEvents({ signature, say, calls = [], tokens = 100, cutShort, finish }) {
  const chunk = (parts, finishReason) => ({ candidates: [{ content: { role: "model", parts }, finishReason }] });
  const made = calls.map(({ tool, input }) => ({ functionCall: { name: tool, args: input } }));
  const [first = { text: "" }, ...others] = made;
  return [
    ...(say ? halves(say).map((text) => chunk([{ text }])) : []),
    chunk([{ ...first, thoughtSignature: signature }, ...others]),
    {
      ...chunk([], finish ?? (cutShort ? "MAX_TOKENS" : "STOP")),
      usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 10 },
    },
  ];
}

/** `ending` is how many events a broken stream lacks. */
const FORMATS = [
  { api: "anthropic", path: "/messages", events: anthropicEvents, ending: 3 },
  { api: "openai-responses", path: "/responses", events: responsesEvents, ending: 1 },
  { api: "google", path: ":streamGenerateContent?alt=sse", events: googleEvents, ending: 1 },
  { api: "openai", path: "", events: openAiEvents, ending: 3 },
];

/**
 * `answer({ api, headers, body, text })` gives a turn: `{ think, signature, say, calls: [{ tool, input }], tokens,
 * cutShort, finish, waitMs }`, or a fault: `{ status, error, headers }` (or a whole `body`),
 * or a turn whose stream `breaks` by "reset", "end", "silence" or an error object.
 */
export async function modelServer(answer) {
  let ids = 0;
  const server = http.createServer(async (request, response) => {
    let text = "";
    for await (const chunk of request.setEncoding("utf8")) text += chunk;
    const format = FORMATS.find(({ path }) => request.url.endsWith(path));
    const turn = await answer({ api: format.api, headers: request.headers, body: JSON.parse(text), text });
    if (turn.waitMs) await sleep(turn.waitMs);
    if (turn.status) {
      response.writeHead(turn.status, { "content-type": "application/json", ...turn.headers });
      return response.end(JSON.stringify(turn.body ?? { type: "error", error: turn.error }));
    }
    const events = format.events(turn, () => `call_${++ids}`);
    const sent = turn.breaks ? events.slice(0, -format.ending) : events;
    if (turn.breaks?.type) sent.push({ type: "error", sequence_number: sent.length, error: turn.breaks });
    const lines = sent.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.write(lines.join(""), () => {
      if (turn.breaks === "reset") response.destroy();
      else if (turn.breaks !== "silence") response.end();
    });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${server.address().port}/v1`, close: () => server.close().closeAllConnections() };
}
