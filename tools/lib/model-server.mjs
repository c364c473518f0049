// A scripted model on loopback that streams in Anthropic's and OpenAI's wire formats.
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
const argumentsOf = ({ input = {} }) => (typeof input === "string" ? input : JSON.stringify(input));

function anthropicEvents({ think, say, calls = [], tokens = 100, cutShort }, newId) {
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
  const stop_reason = cutShort ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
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

function openAiEvents({ think, say, calls = [], tokens = 100, cutShort }, newId) {
  const chunk = (delta, finish_reason = null) => ({ id: "chat_1", choices: [{ index: 0, delta, finish_reason }] });
  return [
    ...(think ? [chunk({ role: "assistant", reasoning_content: think })] : []),
    ...(say ? halves(say).map((content) => chunk({ role: "assistant", content })) : []),
    ...calls.flatMap((call, index) => [
      chunk({ tool_calls: [{ index, id: newId(), type: "function", function: { name: call.tool, arguments: "" } }] }),
      ...halves(argumentsOf(call)).map((part) => chunk({ tool_calls: [{ index, function: { arguments: part } }] })),
    ]),
    chunk({}, cutShort ? "length" : calls.length > 0 ? "tool_calls" : "stop"),
    { id: "chat_1", choices: [], usage: { prompt_tokens: tokens, completion_tokens: 10 } },
    "[DONE]",
  ];
}

/**
 * `answer({ api, headers, body, text })` gives a turn: `{ think, say, calls: [{ tool, input }], tokens, cutShort, waitMs }`,
 * or a fault: `{ status, error, headers }`, or a turn whose stream `breaks` by "reset", "end", "silence" or an error object.
 */
export async function modelServer(answer) {
  let ids = 0;
  const server = http.createServer(async (request, response) => {
    let text = "";
    for await (const chunk of request.setEncoding("utf8")) text += chunk;
    const api = request.url.endsWith("/messages") ? "anthropic" : "openai";
    const turn = await answer({ api, headers: request.headers, body: JSON.parse(text), text });
    if (turn.waitMs) await sleep(turn.waitMs);
    if (turn.status) {
      response.writeHead(turn.status, { "content-type": "application/json", ...turn.headers });
      return response.end(JSON.stringify({ type: "error", error: turn.error }));
    }
    const events = (api === "anthropic" ? anthropicEvents : openAiEvents)(turn, () => `call_${++ids}`);
    const sent = turn.breaks ? events.slice(0, -3) : events;
    if (turn.breaks?.type) sent.push({ type: "error", error: turn.breaks });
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
