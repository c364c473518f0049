import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { rootCertificates } from "node:tls";
import { type Client, type Conversation, callId } from "../../../apps/real-clients/clients/client.ts";
import { runPrompt, serveModel } from "../../../apps/real-clients/clients/wire.ts";

interface Request {
  readonly model: string;
  readonly messages: readonly { readonly role: string; readonly content: unknown }[];
}

const ASKED = /unable to ask user|no interactive user response/;
const REFUSED = /Denied by|Permission (?!denied\\n).*denied/;

function reply({ next }: Conversation, request: Request) {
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

export const copilotClient: Client = {
  name: "copilot",
  stateInHome: [".copilot"],
  live: { mode: "allow-all", script: { args: ["--allow-all"] } },
  trust: (folder) => [".copilot/config.json", JSON.stringify({ trustedFolders: [folder] })],
  overwrite: ({ path, content = "" }, text) => [{ kind: "write", path, edits: [{ old: text, new: content }] }],

  async drive(conversation) {
    const url = await serveModel("/v1/chat/completions", (request: Request) => reply(conversation, request));
    // The client wants root certificates even for plain HTTP, and a sandbox may have none.
    const roots = `${tmpdir()}/roots.pem`;
    writeFileSync(roots, rootCertificates.join("\n"));
    await runPrompt(conversation, ["--no-auto-update"], {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      // The model's name decides which editing tools there are.
      COPILOT_MODEL: "claude-sonnet-4.5",
      COPILOT_OFFLINE: "true",
      SSL_CERT_FILE: roots,
    });
  },

  decisionIn: (result) => (ASKED.test(result) ? "ask" : REFUSED.test(result) ? "deny" : "allow"),
};
