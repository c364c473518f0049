import { writeSync } from "node:fs";
import { ANSWERED, CERTIFICATES, LAUNCHED_FROM } from "../../knowledge/policy/installed-files.ts";
import { GUARD_HASH } from "./build-facts.ts";
import { keepCompiled, requireWhole, verifyAll } from "./integrity.ts";
import { entry } from "./units.ts";

const GATES = ["stop", "pre-commit", "commit-msg", "pre-push", "ci"];
const BLOCKS = 2;

const args = process.argv.slice(process.argv[2] === "guard" ? 3 : 2);
const launchedFrom = process.env[LAUNCHED_FROM];
// A rule's check may start a guard of its own.
delete process.env[LAUNCHED_FROM];
if (process.env[CERTIFICATES]) process.env.NODE_EXTRA_CA_CERTS = process.env[CERTIFICATES];
delete process.env[CERTIFICATES];
const copy = { folder: launchedFrom ?? __dirname, hash: GUARD_HASH };
const exitStatus = (status: number): number => (launchedFrom === undefined ? status : ANSWERED + status);

try {
  if (GATES.includes(args[0] ?? "")) {
    verifyAll();
    process.exitCode = exitStatus(entry("runGate")(args, copy));
  } else {
    const { status, work } =
      args[0] === "after" ? entry("runAfter")(args, copy) : entry("runHook")(args, copy, requireWhole);
    keepCompiled(work, entry("saveInCache"));
    // All is written, and tearing down the heap would take a millisecond more.
    process.exit(exitStatus(status));
  }
} catch (error) {
  const cause = String(error instanceof Error ? error.message : error).split("\n")[0];
  writeSync(2, `cerrojo: the guard cannot run (${cause}). A person can restore it: run \`cerrojo sync\`.\n`);
  // An agent takes 2 at its stop as an order to go on, and would never finish. After a call, 2 can hide the result.
  process.exitCode = args[0] === "stop" || args[0] === "after" ? 1 : BLOCKS;
}
