// Runs Copilot CLI against a scripted model on loopback. Start it inside the jail.
// stdin:  { calls: [{ tool, input }], args?, prompt?, model?, answer?: "allow" | "deny" }
// stdout: { requests, asked, results, status, stdout, stderr }
// A string `input` is a free-form call (apply_patch). The model's name decides which editing tools exist.
// Without `answer` this is `copilot -p`. With it, it is `copilot --acp`, which can ask.
import fs from "node:fs";
import { rootCertificates } from "node:tls";
import { finish, runAcp, runHeadless, serve } from "./lib/scripted.mjs";

const script = JSON.parse(fs.readFileSync(0, "utf8"));
const seen = { requests: [], asked: [], results: [], status: null, stdout: "", stderr: "" };

function nextDelta(body) {
  seen.results = body.messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  const call = script.calls?.[seen.results.length];
  if (!call) return { content: "done" };
  const kind =
    typeof call.input === "string"
      ? { type: "custom", custom: { name: call.tool, input: call.input } }
      : { type: "function", function: { name: call.tool, arguments: JSON.stringify(call.input) } };
  return { tool_calls: [{ index: 0, id: `call_${seen.results.length}`, ...kind }] };
}

const url = await serve((path, body) => {
  if (path !== "/v1/chat/completions") return;
  const chunk = {
    id: `chat_${seen.requests.push(body)}`,
    object: "chat.completion.chunk",
    created: 0,
    model: body.model,
  };
  const delta = { role: "assistant", ...nextDelta(body) };
  const usage = { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 };
  return [
    { ...chunk, choices: [{ index: 0, delta, finish_reason: delta.tool_calls ? "tool_calls" : "stop" }], usage },
    "[DONE]",
  ];
});

// The client wants root certificates even for plain HTTP, and the jail has none.
fs.writeFileSync("/tmp/roots.pem", rootCertificates.join("\n"));
const env = {
  COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
  COPILOT_MODEL: script.model ?? "claude-sonnet-4.5",
  COPILOT_OFFLINE: "true",
  SSL_CERT_FILE: "/tmp/roots.pem",
};
const argv = ["copilot", "--no-auto-update", ...(script.args ?? [])];
if (script.answer) await runAcp(seen, [...argv, "--acp"], env, script);
else await runHeadless(seen, [...argv, "-p", script.prompt ?? "go"], env);
finish(seen);
