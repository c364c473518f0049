// OpenCode has no hooks that are commands. The guard is registered as a plugin, which starts Node with no shell.

import { stamped } from "../../policy/guard-integrity.ts";
import { ANSWERED, GUARD_PROGRAM, LAUNCHED_FROM, SPARE_GUARD } from "../../policy/installed-files.ts";
import { POLICY_FILE } from "../../policy/policy.ts";
import type { HookMoment } from "../../policy/registration.ts";
import { HOOK_SECONDS } from "../locks.ts";

export const PLUGIN = ".opencode/plugins/cerrojo.js";
export const USER_PLUGIN = ".config/opencode/plugins/cerrojo.js";

/** Version 2 runs one plugin of each id. */
export const pluginId = (isUsers: boolean): string => (isUsers ? "cerrojo-user" : "cerrojo");

const SPARE = `if (!answered(ran)) ran = await start(resolve(top, (await run("git", ["rev-parse", "--git-common-dir"], { cwd: top })).stdout.trim(), "${SPARE_GUARD}/guard.cjs"));`;
/** Settings in HOME are often copied to a machine that has no guard. That must not stop work where there is no policy. */
const PASS_WITHOUT_POLICY = `for (let at = cwd; !answered(ran) && !existsSync(resolve(at, "${POLICY_FILE}")); at = resolve(at, "..")) if (at === resolve(at, "..")) return;`;

/** One file serves both generations: version 1 calls `server`, and version 2 calls `setup`. Version 1 also calls `setup`, without `tool`. */
export function pluginText(isUsers: boolean, moments: readonly HookMoment[]): string {
  const hooks = moments.map((moment) => {
    const command = `${GUARD_PROGRAM} ${moment === "tool" ? "" : `${moment} `}--agent opencode${isUsers ? " --user" : ""}`;
    return `${moment}: ["${command}", ${HOOK_SECONDS[moment]}]`;
  });
  const text = `// Written by \`cerrojo sync\`. Asks the guard about each tool call, in OpenCode 1 and 2. With no answer, it refuses the call.
import { execFile } from "node:child_process";${isUsers ? '\nimport { existsSync } from "node:fs";' : ""}
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
const HOOKS = { ${hooks.join(", ")} };
const top = ${isUsers ? 'fileURLToPath(new URL("../../..", import.meta.url))' : 'fileURLToPath(new URL("../..", import.meta.url))'};
const run = (program, args, options, input) => new Promise((done) => execFile(program, args, { ...options, windowsHide: true, killSignal: "SIGKILL" }, (error, stdout, stderr) => done({ status: error?.code, stdout, stderr })).stdin?.on("error", () => {}).end(input));
const answered = ({ status }) => status >= ${ANSWERED} && status <= ${ANSWERED + 2};
async function ask(moment, cwd, session_id, tool_use_id, tool_name, tool_input, stop_hook_active) {
  if (!HOOKS[moment]) return;
  const [[program, ...args], payload] = [HOOKS[moment][0].split(" "), JSON.stringify({ client: "opencode", cwd, session_id, tool_use_id, tool_name, tool_input, stop_hook_active })];
  const start = (file) => run("node", [file, ...args], { cwd, timeout: HOOKS[moment][1] * 1000, env: { ...process.env, ${LAUNCHED_FROM}: resolve(top, program, "..") } }, payload);
  let ran = await start(resolve(top, program));
  ${isUsers ? PASS_WITHOUT_POLICY : SPARE}
  if (ran.status === ${ANSWERED}) return JSON.parse(ran.stdout || "{}").reason;
  if (moment === "tool") return (answered(ran) && ran.stderr) || "cerrojo: the guard gave no answer. It needs Node 20 or later on the PATH. A person can restore its files by running cerrojo sync${isUsers ? " --user" : ""} in a terminal.";
}
const refuse = (reason) => { if (reason) throw new Error(reason); };
const sentBack = new Set();
const finish = async (cwd, id, say) => { const reason = await ask("stop", cwd, id, undefined, undefined, undefined, sentBack.delete(id)); if (reason) { sentBack.add(id); await say(reason); } };
export default {
  id: "${pluginId(isUsers)}",
  server: async ({ directory, client }) => ({
    "tool.execute.before": async (call, { args }) => refuse(await ask("tool", directory, call.sessionID, call.callID, call.tool, args)),
    "tool.execute.after": async (call, result) => { const text = await ask("after", directory, call.sessionID, call.callID, call.tool, call.args); if (text && Array.isArray(result.content)) result.content.push({ type: "text", text }); else if (text) result.output += \`\\n\\n\${text}\`; },
    event: async ({ event: { type, properties } }) => { if (type === "session.idle" && HOOKS.stop) { const path = { id: properties.sessionID }, { data } = await client.session.messages({ path, query: { limit: 1 } }), last = data?.[0]?.info; if (last && !last.error && !(await client.session.get({ path })).data?.parentID) await finish(directory, path.id, (text) => client.session.promptAsync({ path, body: { agent: last.agent, parts: [{ type: "text", text, synthetic: true }] } })); } },
  }),
  async setup({ tool, session, location }) {
    await tool?.hook("execute.before", async (call) => refuse(await ask("tool", location.directory, call.sessionID, call.id, call.tool, call.input)));
    await tool?.hook("execute.after", async (call) => { const text = await ask("after", location.directory, call.sessionID, call.id, call.tool, call.input); if (text && call.result) call.result = { ...call.result, content: [call.result.content ?? [], text].flat().map((part) => (typeof part === "string" ? { type: "text", text: part } : part)) }; });
    if (HOOKS.stop) await session?.hook("experimental.idle", async ({ sessionID }) => { if (!(await session.get({ sessionID })).parentID) await finish(location.directory, sessionID, (text) => session.synthetic({ sessionID, text })); });
  },
};
`;
  return stamped(PLUGIN, text);
}
