// Runs the Claude Code client against a scripted model on loopback. Start it inside the jail.
// stdin:  { calls: [{ tool, input }], subagent?, args?, prompt?, answer?: "allow" | "deny" }
// stdout: { requests, asked, results, init, denials, stderr }
// The script makes `calls` in order. With `subagent`, it first delegates, and the subagent makes them.
import { spawn } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import readline from "node:readline";

const script = JSON.parse(fs.readFileSync(0, "utf8"));
const TASK = "scripted-subagent-task";
const seen = { requests: [], asked: [], results: {}, init: null, denials: [], stderr: "" };
const blocks = (message) =>
  Array.isArray(message.content) ? message.content : [{ type: "text", text: message.content }];

function nextBlock(body) {
  const all = body.messages.flatMap(blocks);
  const results = all.filter((block) => block.type === "tool_result");
  for (const { tool_use_id, is_error, content } of results)
    seen.results[tool_use_id] = { error: is_error === true, content };
  const inSubagent = all.some((block) => block.type === "text" && block.text.includes(TASK));
  const delegates = script.subagent && !inSubagent;
  const calls = delegates
    ? [
        {
          tool: "Agent",
          input: { subagent_type: script.subagent, description: "scripted", prompt: TASK, run_in_background: false },
        },
      ]
    : (script.calls ?? []);
  const call = body.tools?.length ? calls[results.length] : undefined;
  if (!call) return { type: "text", text: "done" };
  return {
    type: "tool_use",
    id: `toolu_${delegates ? "delegate" : results.length}`,
    name: call.tool,
    input: call.input,
  };
}

const server = http.createServer(async (request, response) => {
  let text = "";
  for await (const chunk of request.setEncoding("utf8")) text += chunk;
  if (new URL(request.url, "http://localhost").pathname !== "/v1/messages") return response.writeHead(404).end("{}");
  const body = JSON.parse(text);
  seen.requests.push(body);
  const block = nextBlock(body);
  const isCall = block.type === "tool_use";
  const usage = { input_tokens: 10, output_tokens: 1 };
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  send("message_start", {
    message: {
      id: `msg_${seen.requests.length}`,
      type: "message",
      role: "assistant",
      model: body.model,
      content: [],
      usage,
    },
  });
  send("content_block_start", {
    index: 0,
    content_block: isCall ? { ...block, input: {} } : { type: "text", text: "" },
  });
  send("content_block_delta", {
    index: 0,
    delta: isCall
      ? { type: "input_json_delta", partial_json: JSON.stringify(block.input) }
      : { type: "text_delta", text: block.text },
  });
  send("content_block_stop", { index: 0 });
  send("message_delta", { delta: { stop_reason: isCall ? "tool_use" : "end_turn" }, usage });
  send("message_stop", {});
  response.end();
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));

const streamed = [
  "--input-format",
  "stream-json",
  "--output-format",
  "stream-json",
  "--verbose",
  "--permission-prompt-tool",
  "stdio",
];
const client = spawn("claude", ["-p", ...streamed, ...(script.args ?? [])], {
  env: {
    ...process.env,
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    ANTHROPIC_API_KEY: "not-a-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  },
});
const say = (message) => client.stdin.write(`${JSON.stringify(message)}\n`);
client.stdin.on("error", () => {});
client.stderr.setEncoding("utf8").on("data", (text) => (seen.stderr += text));
say({ type: "user", message: { role: "user", content: script.prompt ?? "go" } });
for await (const line of readline.createInterface({ input: client.stdout })) {
  const event = JSON.parse(line);
  if (event.type === "system" && event.subtype === "init") seen.init ??= event;
  if (event.type === "control_request" && event.request.subtype === "can_use_tool") {
    seen.asked.push(event.request);
    const answer =
      script.answer === "allow"
        ? { behavior: "allow", updatedInput: event.request.input }
        : { behavior: "deny", message: "declined" };
    say({ type: "control_response", response: { subtype: "success", request_id: event.request_id, response: answer } });
  }
  if (event.type === "result") {
    seen.denials = event.permission_denials ?? [];
    client.stdin.end();
  }
}
server.close();
server.closeAllConnections();
process.stdout.write(JSON.stringify(seen));
