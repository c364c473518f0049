import {
  type Client,
  type Conversation,
  callId,
  freeTextOf,
  indexOfCall,
  PROMPT,
} from "../../../apps/real-clients/clients/client.ts";
import { connect, runHeadless, serveModel } from "../../../apps/real-clients/clients/wire.ts";

interface Request {
  readonly input: readonly { readonly type?: string; readonly output?: unknown }[];
}

interface HookList {
  readonly data: readonly { readonly hooks: readonly { readonly key: string; readonly currentHash: string }[] }[];
}

function reply({ next }: Conversation, request: Request) {
  const results = request.input.filter(({ type }) => type?.endsWith("_call_output")).map(({ output }) => output);
  const call = next(request, results);
  const common = { call_id: callId(results.length), name: call?.tool, namespace: call?.namespace };
  const item = !call
    ? { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] }
    : freeTextOf(call)
      ? { type: "custom_tool_call", ...common, input: freeTextOf(call) }
      : { type: "function_call", ...common, arguments: JSON.stringify(call.input) };
  const response = { id: `resp_${results.length}` };
  return [
    { type: "response.created", response },
    { type: "response.output_item.done", item },
    { type: "response.completed", response },
  ];
}

/** Only the app server can trust hooks, and ask. */
async function runAppServer({ script, asked, start }: Conversation, config: readonly string[]): Promise<void> {
  const pipes = start(["app-server", ...config]);
  const { call, ended } = connect<{ itemId?: string }>(pipes, (method, params) => {
    if (method === "turn/completed") pipes.close();
    if (method.endsWith("/requestApproval")) asked.add(indexOfCall(params.itemId));
    return { decision: script.answer === "allow" ? "accept" : "decline" };
  });
  await call("initialize", { clientInfo: { name: "driver", version: "1" } });
  if (script.trustHooks) {
    const { data } = await call<HookList>("hooks/list", { cwds: [process.cwd()] });
    const trusted = data
      .flatMap(({ hooks }) => hooks)
      .map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]);
    const edit = { keyPath: "hooks.state", value: Object.fromEntries(trusted), mergeStrategy: "upsert" };
    await call("config/batchWrite", { edits: [edit] });
  }
  if (script.answer) {
    const { thread } = await call<{ thread: { id: string } }>("thread/start", { cwd: process.cwd() });
    await call("turn/start", { threadId: thread.id, input: [{ type: "text", text: PROMPT }] });
  } else pipes.close();
  await ended;
}

export const codexClient: Client = {
  name: "codex",
  stateInHome: [".codex"],
  live: { mode: "yolo", script: { trustHooks: true } },
  trust: (folder) => [".codex/config.toml", `\n[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`],

  async drive(conversation) {
    const { script, start } = conversation;
    const url = await serveModel("/v1/responses", (request: Request) => reply(conversation, request));
    const config = [
      'model="gpt-5.5"',
      'model_provider="scripted"',
      `model_providers.scripted={name="scripted",base_url="${url}/v1",wire_api="responses"}`,
      "features.plugins=false",
      "analytics.enabled=false",
      // Codex's own sandbox may not start inside another.
      `sandbox_mode="${script.sandbox ?? "danger-full-access"}"`,
      // Otherwise the first call may come before its server has started.
      ...(script.calls ?? []).flatMap(
        ({ namespace }) => namespace?.replace(/^mcp__(.+)/, "mcp_servers.$1.required=true") ?? [],
      ),
    ].flatMap((line) => ["-c", line]);
    if (script.trustHooks || script.answer) await runAppServer(conversation, config);
    if (!script.answer)
      await runHeadless(start(["exec", "--skip-git-repo-check", ...config, ...(script.args ?? []), PROMPT]));
  },

  decisionIn: (result) =>
    /Rejected\(|(?<!\[|remote |were )rejected|blocked by PreToolUse|approval (policy is|request failed)/.test(result)
      ? "deny"
      : "allow",
};
