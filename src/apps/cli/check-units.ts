// Starts `check` from the units that `scripts/build-check.mjs` makes. Each is compiled when it is first used.
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { compileFunction } from "node:vm";
import { ifPossible, succeeds } from "../../host/if-possible.ts";

/** Where each unit's code starts in the file, and then where the last one ends. */
declare const UNIT_STARTS: readonly number[];
declare const MAIN_UNIT: number;

// Node's own modules load more slowly once a flag of V8 has changed, and this one brings in most that are needed.
require("node:child_process");
// The flags only save time. Bun has no V8, and throws.
ifPossible(() => {
  // Without this, V8 compiles each of a thousand regular expressions twice: first to bytecode, then to machine code.
  setFlagsFromString("--regexp-tier-up-ticks=0");
  // Without this, V8 parses the functions inside a unit twice: with the unit, and at their first call.
  setFlagsFromString("--no-lazy-eval");
});

/** In characters. A longer unit is a library's class or module, and many of its functions never run. */
const LARGE_UNIT = 6000;
/** What a unit's code calls `values`, `load` and `require`. */
const NAMES = ["$v", "$l", "require"];

const allCode = readFileSync(`${__dirname}/check-units.js`, "latin1");
const values = new Array<unknown>(UNIT_STARTS.length);
// For small pieces, `eval` is quicker than `node:vm`. Only this package's own file is evaluated.
const evaluate = compileFunction('"use strict"; return (code) => eval(code)', NAMES)(values, load, require);
// A user's NODE_OPTIONS may forbid `eval`.
const mayEvaluate = succeeds(() => evaluate(""));

function load(unit: number): unknown {
  // Units write `$v[n] ?? $l(n)`, so a value that is undefined is asked for each time.
  if (unit in values) return values[unit];
  const code = allCode.slice(UNIT_STARTS[unit], UNIT_STARTS[unit + 1]);
  values[unit] =
    mayEvaluate && code.length < LARGE_UNIT
      ? evaluate(code)
      : compileFunction(`"use strict"; return ${code}`, NAMES)(values, load, require);
  return values[unit];
}

// By `beforeExit` all output is written, and tearing down the heap would only take time.
process.once("beforeExit", () => process.exit());
(load(MAIN_UNIT) as () => void)();
