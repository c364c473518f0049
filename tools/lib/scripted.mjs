// What the Codex, Gemini and Copilot drivers share: a model on loopback, and two ways to run a client.
import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import readline from "node:readline";

/** Serves the events that `reply(path, body)` returns as a stream, or 404 when it returns nothing. */
export async function serve(reply) {
  const server = http.createServer(async (request, response) => {
    let text = "";
    for await (const chunk of request.setEncoding("utf8")) text += chunk;
    const events = text && reply(new URL(request.url, "http://localhost").pathname, JSON.parse(text));
    if (!events) return response.writeHead(404).end("{}");
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join(""),
    );
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve).unref());
  return `http://127.0.0.1:${server.address().port}`;
}

function start(seen, [command, ...args], env) {
  const client = spawn(command, args, { env: { ...process.env, ...env } });
  client.stdin.on("error", () => {});
  client.stderr.setEncoding("utf8").on("data", (text) => (seen.stderr += text));
  return client;
}

/** Runs a client that nobody can answer, to its end. */
export async function runHeadless(seen, argv, env) {
  const client = start(seen, argv, env);
  client.stdin.end();
  client.stdout.setEncoding("utf8").on("data", (text) => (seen.stdout += text));
  [seen.status] = await once(client, "close");
}

/** Talks JSON-RPC to a client. `answer(message)` gets its requests and notices; `call` rejects on an error. */
export function connect(seen, argv, env, answer) {
  const client = start(seen, argv, env);
  const say = (message) => client.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const waiting = [];
  client.on("close", () => {
    for (const { reject } of waiting) reject(new Error(`the client ended: ${seen.stderr}`));
  });
  readline.createInterface({ input: client.stdout }).on("line", (line) => {
    if (!line.startsWith("{")) return;
    const message = JSON.parse(line);
    if (message.error) return waiting[message.id].reject(new Error(message.error.message));
    if (!message.method) return waiting[message.id].resolve(message.result);
    const result = answer(message);
    if ("id" in message) say({ id: message.id, result });
  });
  const call = (method, params) =>
    new Promise((resolve, reject) => say({ id: waiting.push({ resolve, reject }) - 1, method, params }));
  return { call, end: () => client.stdin.end() };
}

/** Runs one prompt over the Agent Client Protocol, as an editor would, and answers permission questions. */
export async function runAcp(seen, argv, env, script) {
  const { call, end } = connect(seen, argv, env, ({ method, params }) => {
    if (method !== "session/request_permission") return {};
    seen.asked.push(params.toolCall);
    const { optionId } = params.options.find(
      ({ kind }) => kind === (script.answer === "allow" ? "allow_once" : "reject_once"),
    );
    return { outcome: { outcome: "selected", optionId } };
  });
  await call("initialize", { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId } = await call("session/new", { cwd: process.cwd(), mcpServers: [] });
  await call("session/prompt", { sessionId, prompt: [{ type: "text", text: script.prompt ?? "go" }] });
  end();
}

/** Prints what was seen and ends the driver. The jail ends with it. */
export const finish = (seen) => process.stdout.write(JSON.stringify(seen), () => process.exit(0));
