import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const CLI = path.resolve(import.meta.dirname, "../dist/cli.cjs");

/** Holds all that a run writes, and is removed after it. */
const SCRATCH = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "cerrojo-bench-")));
process.on("exit", () => fs.rmSync(SCRATCH, { recursive: true, force: true }));

export const scratchFolder = () => fs.mkdtempSync(path.join(SCRATCH, "x-"));

/** Nothing inherited: a variable such as NODE_EXTRA_CA_CERTS slows every start of Node. */
export const ENV = { PATH: process.env.PATH, HOME: scratchFolder() };

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function run({ argv: [program, ...args], statuses = [0], ...options }) {
  const result = spawnSync(program, args, { env: ENV, encoding: "utf8", maxBuffer: 2 ** 30, ...options });
  if (!statuses.includes(result.status))
    throw new Error(`${args.join(" ")} ended with ${result.status}: ${result.stderr}`);
  return result;
}

/** Median milliseconds of each named command `{ argv, cwd, input, statuses }`. They take turns, so noise hits all alike. */
export function medianTimes(commands, rounds) {
  const times = Object.fromEntries(Object.keys(commands).map((name) => [name, []]));
  for (let round = 0; round <= Number(process.env.BENCH_ROUNDS ?? rounds); round++) {
    for (const [name, command] of Object.entries(commands)) {
      const start = performance.now();
      run(command);
      if (round > 0) times[name].push(performance.now() - start);
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

/** The largest resident size of the command or of one of its children, in MB. */
export function peakMegabytes(command) {
  const file = path.join(scratchFolder(), "peak");
  run({ ...command, argv: ["/usr/bin/time", "-q", "-f", "%M", "-o", file, ...command.argv] });
  return Number(fs.readFileSync(file, "utf8")) / 1024;
}
