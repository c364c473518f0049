// npm run bench [-- SUITE...]
// Each file in suites/ exports a function that returns or yields rows of { what, value, unit, limit }. Lower is better.
// BENCH_ROUNDS=1 shortens the repeated measurements, to see that a suite runs.
import fs from "node:fs";

const all = fs.readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(".mjs", ""));
for (const suite of process.argv.length > 2 ? process.argv.slice(2) : all) {
  console.log(suite);
  const began = performance.now();
  const { default: measure } = await import(`./suites/${suite}.mjs`);
  for await (const { what, value, unit, limit } of await measure()) {
    const verdict = limit === undefined ? "" : `${value <= limit ? "within" : "OVER"} ${+limit.toFixed(2)}`;
    console.log(`  ${what.padEnd(66)}${value.toFixed(2).padStart(10)} ${unit.padEnd(3)} ${verdict}`);
    if (value > limit) process.exitCode = 1;
  }
  console.log(`  (${suite} took ${Math.round((performance.now() - began) / 1000)} s)`);
}
