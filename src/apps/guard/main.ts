import { writeSync } from "node:fs";
import { ANSWERED, LAUNCHED_FROM } from "../../knowledge/policy/installed-files.ts";
import type * as gates from "./gates/main.ts";
import type * as hook from "./hook.ts";
import { GUARD_HASH, keepCompiled, load, verifyAll } from "./integrity.ts";

const GATES = ["stop", "pre-commit", "commit-msg", "pre-push", "ci"];
const BLOCKS = 2;

const args = process.argv.slice(process.argv[2] === "guard" ? 3 : 2);
const launchedFrom = process.env[LAUNCHED_FROM];
// A rule's check may start a guard of its own.
delete process.env[LAUNCHED_FROM];
const copy = { folder: launchedFrom ?? __dirname, hash: GUARD_HASH };
const exitStatus = (status: number): number => (launchedFrom === undefined ? status : ANSWERED + status);

try {
  if (GATES.includes(args[0] ?? "")) {
    verifyAll();
    process.exitCode = exitStatus((load("./guard-gates.cjs") as typeof gates).runGate(args, copy));
  } else {
    const { status, work } =
      args[0] === "after"
        ? (load("./guard-gates.cjs") as typeof gates).runAfter(args, copy)
        : (load("./guard-hook.cjs") as typeof hook).runHook(args, copy);
    keepCompiled(work);
    // All is written, and tearing down the heap would take a millisecond more.
    process.exit(exitStatus(status));
  }
} catch (error) {
  const cause = String(error instanceof Error ? error.message : error).split("\n")[0];
  writeSync(2, `cerrojo: the guard cannot run (${cause}). A person can restore it: run \`cerrojo sync\`.\n`);
  // An agent takes 2 at its stop as an order to go on, and would never finish. After a call, 2 can hide the result.
  process.exitCode = args[0] === "stop" || args[0] === "after" ? 1 : BLOCKS;
}
