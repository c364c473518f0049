// Runs `cerrojo run` inside the jail against a scripted server, and prints what was seen as JSON.
// Standard input: { runs: [{ args, turns, input, interruptOn, typed, measure }] }. `turns` maps a word of the system prompt to its
// replies; the key "" takes the rest. Ctrl-C is sent once all the files of `interruptOn` exist. With `typed`, a list of
// [text to wait for, keys], the run has a terminal, and all that it shows is in `stdout`. `measure` gives its times
// and peak memory in place of its requests.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { modelServer } from "./lib/model-server.mjs";

const commandLines = () =>
  fs.readdirSync("/proc").flatMap((pid) => {
    try {
      return /^\d+$/.test(pid) ? fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ") : [];
    } catch {
      return [];
    }
  });

/** Longer than the time in which an answer counts as typed ahead. */
const PAUSE_MS = 400;
/** The process's own account, which leaves out the commands that it starts. */
const METER = `process.on("exit", () => fs.writeFileSync("/tmp/costs", JSON.stringify(process.resourceUsage())));`;
fs.writeFileSync("/tmp/meter.cjs", `const fs = require("node:fs");\n${METER}`);
const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

function costsSince(start) {
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(fs.readFileSync("/tmp/costs", "utf8"));
  return { ms: performance.now() - start, cpuMs: (userCPUTime + systemCPUTime) / 1000, megabytes: maxRSS / 1024 };
}

function typeInto(child, typed) {
  let shown = "";
  child.stdout.on("data", (chunk) => {
    shown += chunk;
    if (typed.length === 0 || !shown.includes(typed[0][0])) return;
    const [, keys] = typed.shift();
    shown = "";
    setTimeout(() => child.stdin.write(keys), PAUSE_MS);
  });
}

async function drive({ args, turns = {}, input = "", interruptOn, typed, measure }) {
  const requests = [];
  const { url, close } = await modelServer((request) => {
    if (!measure) requests.push(request);
    const system = JSON.stringify(
      request.body.system ?? request.body.systemInstruction ?? (request.body.messages ?? request.body.input)[0],
    );
    const word = Object.keys(turns).find((key) => key !== "" && system.includes(key)) ?? "";
    return turns[word]?.shift() ?? { say: "Done." };
  });
  const env = { ...process.env };
  for (const name of ["ANTHROPIC", "OPENAI", "GOOGLE_GEMINI", "GROQ", "CEREBRAS"]) env[`${name}_BASE_URL`] = url;
  const command = [
    "node",
    ...(measure ? ["--require=/tmp/meter.cjs"] : []),
    "/opt/cerrojo/dist/cli.cjs",
    "run",
    ...args,
  ];
  const inTerminal = ["script", "-qefc", `exec ${command.map(quoted).join(" ")}`, "/dev/null"];
  const [program, ...words] = typed ? inTerminal : command;
  const start = performance.now();
  const child = spawn(program, words, { env });
  if (typed) typeInto(child, typed);
  else child.stdin.on("error", () => {}).end(input);
  const watch = setInterval(() => {
    if (!interruptOn?.every((file) => fs.existsSync(file))) return;
    clearInterval(watch);
    child.kill("SIGINT");
  }, 20);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  clearInterval(watch);
  close();
  return { ...(measure && costsSince(start)), status, stdout, stderr, requests, processes: commandLines() };
}

const seen = [];
for (const run of JSON.parse(await text(process.stdin)).runs) seen.push(await drive(run));
process.stdout.write(JSON.stringify(seen));
