// Seeded inputs for every parser, each at three sizes. FUZZ_RUNS and FUZZ_SEED widen the search, and FUZZ_ONLY, a
// regular expression, picks targets by name.

import { createRequire } from "node:module";
import path from "node:path";
import vm from "node:vm";
import { build } from "esbuild";
import fc from "fast-check";
import { bundle } from "../../scripts/bundle.mjs";
import { scratchFolder } from "../measure.mjs";

const LENGTHS = [200, 2000, 20_000];
const GIVE_UP_MS = 10_000;
/** A shorter time is mostly noise, and says nothing about growth. */
const FLOOR_MS = 10;
/** Ten times the text takes ten times as long where time is linear, and a hundred times where it is quadratic. */
const MAX_GROWTH = 30;

function cpuTime(run) {
  const before = process.cpuUsage();
  vm.runInNewContext("run()", { run }, { timeout: GIVE_UP_MS });
  return process.cpuUsage(before).user / 1000;
}

export default async function measure() {
  const outfile = path.join(scratchFolder(), "inputs.cjs");
  const contents = 'export * from "./inputs.ts"; export * from "./shapes.ts";';
  await build({ ...bundle, minify: false, stdin: { contents, resolveDir: "test/fuzz" }, outfile });
  const { TARGETS, grown } = createRequire(import.meta.url)(outfile);
  const options = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 100) };
  const targets = TARGETS.filter(([name]) => name.match(process.env.FUZZ_ONLY ?? ""));
  let [slowest, steepest, crashes] = [0, 0, 0];
  for (const [name, inputs] of targets) {
    for (const { shape, read } of fc.sample(inputs, { ...options, unbiased: true })) {
      const complain = (what) => console.error(`  ${name}: ${what}: ${JSON.stringify(shape)}`);
      const timeAt = (length) => cpuTime(() => read(grown(shape, length)));
      try {
        const [, middle, first] = LENGTHS.map(timeAt);
        const base = Math.max(middle, FLOOR_MS);
        // A collection of garbage can fall into one run, so a steep rise is measured again.
        const taken = first > base * MAX_GROWTH ? Math.min(first, timeAt(LENGTHS[2])) : first;
        if (taken > 1000 || taken > base * MAX_GROWTH) complain(`${Math.round(middle)}, then ${Math.round(taken)} ms`);
        [slowest, steepest] = [Math.max(slowest, taken), Math.max(steepest, taken / base)];
      } catch (error) {
        crashes++;
        complain(error.message);
      }
    }
  }
  const inputs = `${(options.numRuns * targets.length).toLocaleString("en")} inputs`;
  return [
    { what: `${inputs}: crashes and hangs`, value: crashes, unit: "", limit: 0 },
    { what: `${inputs}: CPU time of the slowest, at 20 kB`, value: slowest, unit: "ms", limit: 1000 },
    { what: `${inputs}: steepest rise in time, from 2 kB to 20 kB`, value: steepest, unit: "x", limit: MAX_GROWTH },
  ];
}
