// Runs `cerrojo run` inside the jail against a scripted server, and prints what was seen as JSON.
// Standard input: { runs: [{ args, turns, interruptOn }] }. `turns` maps a word of the system prompt to its replies;
// the key "" takes the rest. Ctrl-C is sent once the file `interruptOn` exists.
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

async function drive({ args, turns = {}, interruptOn }) {
  const requests = [];
  const { url, close } = await modelServer((request) => {
    requests.push(request);
    const system = JSON.stringify(request.body.system ?? request.body.messages[0]);
    const word = Object.keys(turns).find((key) => key !== "" && system.includes(key)) ?? "";
    return turns[word]?.shift() ?? { say: "Done." };
  });
  const env = { ...process.env, ANTHROPIC_BASE_URL: url, OPENAI_BASE_URL: url };
  const child = spawn("node", ["/opt/cerrojo/dist/cli.cjs", "run", ...args], {
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const watch = setInterval(() => {
    if (!interruptOn || !fs.existsSync(interruptOn)) return;
    clearInterval(watch);
    child.kill("SIGINT");
  }, 20);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  clearInterval(watch);
  close();
  return { status, stdout, stderr, requests, processes: commandLines() };
}

const seen = [];
for (const run of JSON.parse(await text(process.stdin)).runs) seen.push(await drive(run));
process.stdout.write(JSON.stringify(seen));
