import { keyShield } from "../../src/apps/run/keys.ts";
import { liveHost } from "../../src/apps/run/live-host.ts";
import { runAgent } from "../../src/apps/run/run.ts";
import { TOOLS } from "../../src/apps/run/tools/index.ts";
import { jailedRuns } from "../../tools/lib/jailed-run.mjs";
import { scratch } from "../support/scratch.ts";

export const KEY = "made-up-key-0123456789";
export const call = (tool, input) => ({ tool, input });
export const calls = (...made) => ({ calls: made });
export const bash = (command, more) => call("Bash", { command, ...more });
export const read = (file_path) => call("Read", { file_path });
export const delegate = (subagent_type, more) => call("Agent", { subagent_type, prompt: "the task", ...more });
export const subagent = (name, fields = "") => ({
  [`.claude/agents/${name}.md`]: `---\nname: ${name}\ndescription: Does ${name}.\n${fields}\n---\nYou are ${name}.\n`,
});
export const settings = (value) => ({ ".claude/settings.json": JSON.stringify(value) });
export const hook = (command, more = {}, matcher = undefined) => [
  { matcher, hooks: [{ type: "command", command, ...more }] },
];

/** A tool that does nothing, so that no command of a model is executed outside the jail. */
export const inert = (name) => ({
  ...(TOOLS.find((tool) => tool.name === name) ?? { name, description: "", parameters: {}, checked: (input) => input }),
  run: async () => "ran",
});

/** Runs the loop in this process. `turns` has the replies of `main`, of named subagents and of `others`. A reply may be a function. */
export async function play(session, turns, { prompt = "go", window = 200_000, limits, history = [], ...more } = {}) {
  const [events, requests] = [[], []];
  let ids = 0;
  const models = (name = "main", wanted = "inherit") => {
    const left = [...(turns[name] ?? turns.others ?? [])];
    async function reply({ purpose, system, messages, tools, signal }) {
      const text = [system, ...messages.map((message) => message.text)].join("\n");
      requests.push({ name, purpose, system, text, messages: [...messages], tools: tools.map((tool) => tool.name) });
      const next = purpose === "summary" ? { say: "the summary" } : left.shift();
      const {
        say = "",
        calls = [],
        tokens,
      } = (typeof next === "function" ? await next(signal) : next) ?? { say: "Done." };
      const made = calls.map(({ tool, input }) => ({ id: `call_${++ids}`, tool, input: JSON.stringify(input) }));
      return { message: { role: "assistant", text: say, calls: made }, inputTokens: tokens };
    }
    return { name: wanted, window, reply };
  };
  const setup = {
    session: { ...session, ownRuntime: true },
    models,
    tools: TOOLS.map((tool) => (tool.name === "Bash" ? inert("Bash") : tool)),
    limits: { maxTurns: 200, maxSubagents: 8, maxDepth: 2, ...limits },
    transcript: { id: "run-1", path: "/transcript", history, append() {} },
    keys: keyShield(session.host.env, { endpoints: new Map() }),
    signal: new AbortController().signal,
    emit: (event) => events.push(event),
    forgetGit() {},
    ...more,
  };
  const end = await runAgent(setup, prompt);
  const of = (name) => requests.filter((request) => request.name === name);
  return { end, events, requests, of, results: events.filter(({ type }) => type === "result") };
}

/** The same, in a new repository. */
export async function playIn(files, turns, { session, ...options } = {}) {
  const repo = files.root ? files : scratch(files);
  const { host, forgetGit } = liveHost(repo.env);
  return { repo, ...(await play(repo.session({ host, ...session }), turns, { forgetGit, ...options })) };
}

/** Runs the built command in the jail, and reads its events. */
export async function inJail(repo, runs, env = { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY, NO_COLOR: "1" }) {
  return (await jailedRuns(repo.top, runs, { env })).map((seen, index) => {
    const events = runs[index].args.includes("--json")
      ? seen.stdout
          .split("\n")
          .filter(Boolean)
          .map((line) => JSON.parse(line))
      : [];
    return { ...seen, events, results: events.filter(({ type }) => type === "result"), end: events.at(-1) };
  });
}

/** The reply of an MCP server with the tools `echo` and `erase`. A notification gets none. */
export function mcpAnswer({ id, method, params }) {
  const serverInfo = { name: "notes", version: "1" };
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    "tools/list": {
      tools: ["echo", "erase"].map((name) => ({
        name,
        inputSchema: { type: "object" },
        annotations: { readOnlyHint: name === "echo" },
      })),
    },
    "tools/call": { content: [{ type: "text", text: `${params?.name} ${params?.arguments?.text}` }] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: "No such method" } };
  return id === undefined ? undefined : JSON.stringify({ jsonrpc: "2.0", id, ...answer });
}

export const mcpServer = { command: process.execPath, args: ["server.cjs"] };
/** That server as a program. It leaves its process id and its variables in files. */
export const MCP_SERVER = {
  "server.cjs": `const fs = require("node:fs");
fs.writeFileSync("server.pid", String(process.pid));
fs.writeFileSync("server.env", JSON.stringify(process.env));
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const answer = (${mcpAnswer})(JSON.parse(line));
  if (answer) console.log(answer);
});`,
};
