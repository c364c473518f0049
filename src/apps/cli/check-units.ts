// Starts `check` from the units that `scripts/build-check.mjs` makes. Each is compiled when it is first used.
import { readFileSync } from "node:fs";

/** Where each unit's code starts in the file, and then where the last one ends. */
declare const UNIT_STARTS: readonly number[];
declare const MAIN_UNIT: number;

const code = readFileSync(`${__dirname}/check-units.js`, "latin1");
const values = new Array<unknown>(UNIT_STARTS.length);
// Only this package's own file is evaluated. For 2,000 small pieces, `node:vm` takes half as long again as `eval`.
const evaluator = new Function("$v", "$l", "require", '"use strict"; return (code) => eval(code)');
const evaluate: (code: string) => unknown = evaluator(values, load, require);

function load(unit: number): unknown {
  values[unit] = evaluate(code.slice(UNIT_STARTS[unit], UNIT_STARTS[unit + 1]));
  return values[unit];
}

// By then all is written, and tearing down the heap would only take time.
process.once("beforeExit", () => process.exit());
(load(MAIN_UNIT) as () => void)();
