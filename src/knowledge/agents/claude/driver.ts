import {
  type Client,
  type Conversation,
  callId,
  indexOfCall,
  PROMPT,
  type ScriptedCall,
} from "../../../apps/real-clients/clients/client.ts";
import { serveModel } from "../../../apps/real-clients/clients/wire.ts";

interface Block {
  readonly type: string;
  readonly text?: string;
  readonly is_error?: boolean;
  readonly content?: unknown;
}

interface Request {
  readonly model: string;
  readonly tools?: readonly unknown[];
  readonly messages: readonly { readonly content: string | readonly Block[] }[];
}

interface ClientEvent {
  readonly type: string;
  readonly request_id?: string;
  readonly request?: { readonly subtype: string; readonly tool_use_id: string; readonly input: unknown };
  readonly permission_denials?: readonly { readonly tool_use_id: string }[];
}

const TASK = "scripted-subagent-task";
const STREAMED = "--input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio";

function streamOf(model: string, id: string, call: ScriptedCall | undefined) {
  const usage = { input_tokens: 10, output_tokens: 1 };
  const [content_block, delta] = call
    ? [
        { type: "tool_use", id, name: call.tool, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: "done" },
      ];
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function reply({ script: { subagent, calls = [] }, next }: Conversation, request: Request) {
  const blocks = request.messages.flatMap(({ content }): readonly Block[] =>
    typeof content === "string" ? [{ type: "text", text: content }] : content,
  );
  const results = blocks.flatMap(({ type, is_error, content }) =>
    type === "tool_result" ? { error: is_error === true, content } : [],
  );
  if (subagent && !blocks.some(({ text }) => text?.includes(TASK))) {
    // When the subagent could not start, that is the result of its first call.
    next(
      request,
      results.filter(({ error }) => error),
    );
    const input = { subagent_type: subagent, description: "scripted", prompt: TASK, run_in_background: false };
    return streamOf(request.model, `delegate_${results.length}`, results[0] ? undefined : { tool: "Agent", input });
  }
  // A subagent that a scripted call has started makes no calls of its own.
  const tasks = calls.flatMap(({ tool, input }) => (tool === "Agent" ? String(input.prompt) : []));
  if (blocks.some(({ text }) => tasks.some((task) => text?.includes(task))))
    return streamOf(request.model, "subagent", undefined);
  const call = next(request, results);
  return streamOf(request.model, callId(results.length), request.tools?.length ? call : undefined);
}

export const claudeClient: Client = {
  name: "claude",
  stateInHome: [".claude", ".claude.json"],
  live: {
    script: { answer: "deny" },
    env: { BASH_DEFAULT_TIMEOUT_MS: "20000", CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1" },
  },
  trust: (folder) => [".claude.json", JSON.stringify({ projects: { [folder]: { hasTrustDialogAccepted: true } } })],
  overwrite: (action) => [{ kind: "read", path: action.path }, action],

  async drive(conversation) {
    const { script, asked, refused, start } = conversation;
    const url = await serveModel("/v1/messages", (request: Request) => reply(conversation, request));
    const env = {
      ...{ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "not-a-key", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
      ...{ CLAUDE_CODE_USE_BEDROCK: "0", CLAUDE_CODE_USE_VERTEX: "0", CLAUDE_CODE_USE_FOUNDRY: "0" },
    };
    // Given as settings too, since a project's own `env` wins over the environment.
    const args = ["-p", ...STREAMED.split(" "), "--settings", JSON.stringify({ env }), ...(script.args ?? [])];
    const { messages, say, close } = start(args, env);
    say({ type: "user", message: { role: "user", content: PROMPT } });
    for await (const { type, request, request_id, permission_denials } of messages as AsyncIterable<ClientEvent>) {
      if (type === "control_request" && request?.subtype === "can_use_tool") {
        asked.add(indexOfCall(request.tool_use_id));
        const response =
          script.answer === "allow"
            ? { behavior: "allow", updatedInput: request.input }
            : { behavior: "deny", message: "declined" };
        say({ type: "control_response", response: { subtype: "success", request_id, response } });
      }
      if (type !== "result") continue;
      for (const { tool_use_id } of permission_denials ?? []) refused.add(indexOfCall(tool_use_id));
      close();
    }
  },

  decisionIn(result, isListed) {
    const failure = result.startsWith('{"error":true') ? result : "";
    // The classifier of auto mode is a model, and there is none here.
    if (/auto mode/i.test(failure)) return undefined;
    if (
      isListed ||
      /no such tool|Agent type .* not found|spawned with zero tools|denied by|deny rule|has been denied|PreToolUse:\w+ hook/i.test(
        failure,
      )
    )
      return "deny";
    return failure.includes("<tool_use_error>") ? undefined : "allow";
  },
};
