import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Client, Conversation } from "../../../apps/real-clients/clients/client.ts";
import { runPrompt, serveModel } from "../../../apps/real-clients/clients/wire.ts";

interface Request {
  readonly contents: readonly { readonly parts: readonly { readonly functionResponse?: { response: unknown } }[] }[];
}

const REFUSED =
  /denied by policy|execution blocked|stopped by hook|not found in registry|Tool \\".*not found|not in workspace|is ignored by/;

function reply({ next }: Conversation, request: Request) {
  const results = request.contents
    .flatMap(({ parts }) => parts)
    .flatMap((part) => part.functionResponse?.response ?? []);
  const call = next(request, results);
  const part = call ? { functionCall: { name: call.tool, args: call.input } } : { text: "done" };
  const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 1, totalTokenCount: 11 };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata }];
}

/** The client does not start until the user's settings say how to sign in. */
function signIn(): void {
  const file = `${process.env.GEMINI_CLI_HOME ?? process.env.HOME}/.gemini/settings.json`;
  const settings = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  const security = { ...settings.security, auth: { selectedType: "gemini-api-key" } };
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ ...settings, security, privacy: { usageStatisticsEnabled: false } }));
}

export const geminiClient: Client = {
  name: "gemini",
  stateInHome: [".gemini"],
  // Only an editor's session can ask, and that one runs no hooks.
  live: { mode: "yolo", script: { args: ["--approval-mode", "yolo"] } },
  trust: (folder) => [".gemini/trustedFolders.json", JSON.stringify({ [folder]: "TRUST_FOLDER" })],

  async drive(conversation) {
    const url = await serveModel(":streamGenerateContent", (request: Request) => reply(conversation, request));
    signIn();
    const env = { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "not-a-key", GEMINI_CLI_NO_RELAUNCH: "true" };
    await runPrompt(conversation, ["--model", "gemini-2.5-pro"], env);
  },

  decisionIn: (result) => (/canceled by the user/.test(result) ? "ask" : REFUSED.test(result) ? "deny" : "allow"),
};
