import { writeSync } from "node:fs";
import { loadCached } from "./code-cache.ts";
import type * as hook from "./hook.ts";

const GATES = ["stop", "pre-commit", "pre-push", "ci"];
const BLOCKS = 2;

const args = process.argv.slice(process.argv[2] === "guard" ? 3 : 2);

if (GATES.includes(args[0] ?? "")) require("./guard-gates.cjs");
else {
  try {
    const { exports, keep } = loadCached<typeof hook>(`${__dirname}/guard-hook.cjs`, require);
    const { status, work } = exports.runHook(args, __dirname);
    keep(work);
    // All is written, and tearing down the heap would take a millisecond more.
    process.exit(status);
  } catch (error) {
    const cause = String(error instanceof Error ? error.message : error).split("\n")[0];
    writeSync(2, `cerrojo refused this call, because the guard failed (${cause}).\n`);
    writeSync(2, "A person can restore its files: run `cerrojo sync` in a terminal.\n");
    process.exitCode = BLOCKS;
  }
}
