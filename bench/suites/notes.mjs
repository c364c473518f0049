import fs from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CLI, ENV, median, medianTimes, peakMegabytes, scratchFolder } from "../measure.mjs";

const NOTES = 5000;
const WORDS_IN_A_NOTE = 120;

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}

/** One of 20,000 words, a few of them common and most rare, as in prose. */
const word = () => `w${Math.floor(20_000 ** random()).toString(36)}o`;
const words = (count) => Array.from({ length: count }, word).join(" ");

function store() {
  const root = scratchFolder();
  fs.mkdirSync(path.join(root, "docs/why"), { recursive: true });
  for (let i = 0; i < NOTES; i++) {
    const header = `version: 1\ndate: 2026-01-01\nstatus: current\ntags: [${word()}]\npaths: [src/${word()}/**]`;
    fs.writeFileSync(
      path.join(root, `docs/why/n${i}.md`),
      `---\n${header}\n---\n\n# ${words(6)}\n\n${words(WORDS_IN_A_NOTE)}\n`,
    );
  }
  return root;
}

async function served(cwd, options) {
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, "mcp", ...options],
    cwd,
    env: ENV,
  });
  await client.connect(transport);
  const times = [];
  for (let round = 0; round < 101; round++) {
    const start = performance.now();
    const { content } = await client.callTool({ name: "search_reasons", arguments: { query: words(5) } });
    times.push(performance.now() - start);
    if (JSON.parse(content[0].text).notes.length === 0) throw new Error("The search found nothing.");
  }
  const peak = fs.readFileSync(`/proc/${transport.pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)[1] / 1024;
  await client.close();
  return { time: median(times), peak };
}

export default async function measure() {
  const cwd = store();
  const options = ["--managed-dir", scratchFolder()];
  const why = { argv: [process.execPath, CLI, "why", `Why ${words(5)}?`, ...options], cwd };
  const server = await served(cwd, options);
  return [
    { what: "why, from cold, among 5,000 notes", value: medianTimes({ why }, 5).why, unit: "ms", limit: 1000 },
    { what: "its peak memory", value: peakMegabytes(why), unit: "MB", limit: 200 },
    { what: "a search through the running server", value: server.time, unit: "ms", limit: 50 },
    { what: "the server's peak memory", value: server.peak, unit: "MB", limit: 200 },
  ];
}
