import { spawnSync } from "node:child_process";
import { type Client, type Conversation, PROMPT } from "../../../apps/real-clients/clients/client.ts";
import { runHeadless, serveChatModel } from "../../../apps/real-clients/clients/wire.ts";
import { inVersionTwo } from "./generation.ts";

const ASKED = /The user rejected permission|cannot ask the user for permission/;
const REFUSED =
  /rule which prevents you|permission\.rejected|unavailable tool|No tool named|outside the Plan directory|scanner cannot analyze|^.{0,60}cerrojo(?: refused this call|: the guard|: this clone)/;

/** Both generations are called `opencode`. */
function isVersionTwo({ script }: Conversation): boolean {
  const { stdout } = spawnSync(script.program ?? "opencode", ["--version"], { encoding: "utf8" });
  return !/(?<![\d.])[01]\.\d+\.\d/.test(stdout ?? "");
}

export const opencodeClient: Client = {
  name: "opencode",
  stateInHome: [".config/opencode", ".npm"],
  // Without a terminal, it answers each of its own questions with no, and says so.
  live: { script: {} },

  async drive(conversation) {
    const { script, next, start } = conversation;
    const isTwo = isVersionTwo(conversation);
    const baseURL = await serveChatModel((request, results) => {
      const call = next(request, results);
      return call && isTwo ? inVersionTwo(call) : call;
    });
    const provider = { npm: "@ai-sdk/openai-compatible", options: { baseURL, apiKey: "not-a-key" }, models: { m: {} } };
    const settings = {
      model: "scripted/m",
      provider: { scripted: provider },
      snapshot: false,
      experimental: { continue_loop_on_deny: true },
    };
    // With a title, the model is not asked for one. Version 2 would otherwise leave a server running.
    const args = ["run", "--title", PROMPT, ...(isTwo ? ["--standalone"] : []), ...(script.args ?? []), PROMPT];
    await runHeadless(
      start(args, {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(settings),
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        // Version 1 installs the plugins' library at its start, and would keep trying.
        npm_config_offline: "true",
        PWD: process.cwd(),
      }),
    );
  },

  decisionIn: (result) => (ASKED.test(result) ? "ask" : REFUSED.test(result) ? "deny" : "allow"),
};
