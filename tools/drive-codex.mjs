// Runs the Codex client against a scripted model on loopback. Start it inside the jail.
// stdin:  { calls: [{ tool, input }], args?, prompt?, model?, sandbox?, trustHooks?, answer?: "allow" | "deny" }
// stdout: { requests, asked, results, hooks, status, stdout, stderr }
// An MCP tool also has a `namespace`, such as mcp__server.
// A string `input` is a free-form call (apply_patch). `trustHooks` first does what a user does in /hooks.
// Without `answer` this is `codex exec`. With it, it is the app server, which can ask.
import fs from "node:fs";
import { connect, finish, runHeadless, serve } from "./lib/scripted.mjs";

const script = JSON.parse(fs.readFileSync(0, "utf8"));
const seen = { requests: [], asked: [], results: [], hooks: [], status: null, stdout: "", stderr: "" };

function nextItem(body) {
  seen.results = body.input.filter((item) => item.type?.endsWith("_call_output")).map((item) => item.output);
  const call = script.calls?.[seen.results.length];
  if (!call) return { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] };
  const common = { call_id: `call_${seen.results.length}`, name: call.tool, namespace: call.namespace };
  if (typeof call.input === "string") return { type: "custom_tool_call", ...common, input: call.input };
  return { type: "function_call", ...common, arguments: JSON.stringify(call.input) };
}

const url = await serve((path, body) => {
  if (path !== "/v1/responses") return;
  const response = { id: `resp_${seen.requests.push(body)}` };
  return [
    { type: "response.created", response },
    { type: "response.output_item.done", item: nextItem(body) },
    { type: "response.completed", response },
  ];
});
const config = [
  `model="${script.model ?? "gpt-5.5"}"`,
  'model_provider="scripted"',
  `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses"}`,
  "features.plugins=false",
  "analytics.enabled=false",
  `sandbox_mode="${script.sandbox ?? "danger-full-access"}"`, // Codex's own sandbox can't start inside the jail.
].flatMap((line) => ["-c", line]);

if (script.trustHooks || script.answer) {
  let turnEnded;
  const turn = new Promise((resolve) => (turnEnded = resolve));
  const { call, end } = connect(seen, ["codex", "app-server", ...config], {}, ({ method, params }) => {
    if (method === "turn/completed") turnEnded();
    if (method.endsWith("/requestApproval")) seen.asked.push(params);
    return { decision: script.answer === "allow" ? "accept" : "decline" };
  });
  await call("initialize", { clientInfo: { name: "driver", version: "1" } });
  seen.hooks = (await call("hooks/list", { cwds: [process.cwd()] })).data[0].hooks;
  const value = Object.fromEntries(seen.hooks.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]));
  if (script.trustHooks)
    await call("config/batchWrite", { edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }] });
  if (script.answer) {
    const { thread } = await call("thread/start", { cwd: process.cwd() });
    await call("turn/start", { threadId: thread.id, input: [{ type: "text", text: script.prompt ?? "go" }] });
    await turn;
  }
  end();
}
if (!script.answer)
  await runHeadless(seen, [
    "codex",
    "exec",
    "--skip-git-repo-check",
    ...config,
    ...(script.args ?? []),
    script.prompt ?? "go",
  ]);
finish(seen);
