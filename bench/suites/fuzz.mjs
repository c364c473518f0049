// The slowest of many seeded inputs. FUZZ_RUNS and FUZZ_SEED widen the search.

import { createRequire } from "node:module";
import path from "node:path";
import vm from "node:vm";
import { build } from "esbuild";
import fc from "fast-check";
import { bundle } from "../../scripts/bundle.mjs";
import { scratchFolder } from "../measure.mjs";

const REPEATS = 10_000;
const GIVE_UP_MS = 4000;

export default async function measure() {
  const outfile = path.join(scratchFolder(), "inputs.cjs");
  await build({ ...bundle, minify: false, entryPoints: ["test/fuzz/inputs.ts"], outfile });
  const { exercise, TARGET_NAMES, textsFor } = createRequire(import.meta.url)(outfile);
  const options = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 150) };
  let [slowest, crashes] = [0, 0];
  for (const target of TARGET_NAMES) {
    for (const text of fc.sample(textsFor(target, REPEATS), options)) {
      const complain = (what) =>
        console.error(`  ${target}: ${what}: ${JSON.stringify(text.slice(0, 120))}… (${text.length})`);
      const before = process.cpuUsage();
      try {
        vm.runInNewContext("run()", { run: () => exercise(target, text) }, { timeout: GIVE_UP_MS });
      } catch (error) {
        crashes++;
        complain(error.message);
      }
      const taken = process.cpuUsage(before).user / 1000;
      if (taken > 1000) complain(`${Math.round(taken)} ms`);
      slowest = Math.max(slowest, taken);
    }
  }
  const inputs = `${(options.numRuns * TARGET_NAMES.length).toLocaleString("en")} inputs`;
  return [
    { what: `${inputs}: crashes and hangs`, value: crashes, unit: "", limit: 0 },
    { what: `${inputs}: CPU time of the slowest, through every agent`, value: slowest, unit: "ms", limit: 1000 },
  ];
}
