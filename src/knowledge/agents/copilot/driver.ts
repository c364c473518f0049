import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { rootCertificates } from "node:tls";
import type { Client } from "../../../apps/real-clients/clients/client.ts";
import { runPrompt, serveChatModel } from "../../../apps/real-clients/clients/wire.ts";

const ASKED = /unable to ask user|no interactive user response/;
const REFUSED = /Denied by|Permission (?!denied\\n).*denied/;

export const copilotClient: Client = {
  name: "copilot",
  stateInHome: [".copilot"],
  live: { mode: "allow-all", script: { args: ["--allow-all"] } },
  trust: (folder) => [".copilot/config.json", JSON.stringify({ trustedFolders: [folder] })],
  overwrite: ({ path, content = "" }, text) => [{ kind: "write", path, edits: [{ old: text, new: content }] }],

  async drive(conversation) {
    const url = await serveChatModel(conversation.next);
    // The client wants root certificates even for plain HTTP, and a sandbox may have none.
    const roots = `${tmpdir()}/roots.pem`;
    writeFileSync(roots, rootCertificates.join("\n"));
    await runPrompt(conversation, ["--no-auto-update"], {
      COPILOT_PROVIDER_BASE_URL: url,
      // The model's name decides which editing tools there are.
      COPILOT_MODEL: "claude-sonnet-4.5",
      COPILOT_OFFLINE: "true",
      SSL_CERT_FILE: roots,
    });
  },

  decisionIn: (result) => (ASKED.test(result) ? "ask" : REFUSED.test(result) ? "deny" : "allow"),
};
