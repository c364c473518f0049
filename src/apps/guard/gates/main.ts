import process from "node:process";
import type { Host } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { printable } from "../../report/terminal.ts";
import { ci } from "./ci.ts";
import { preCommit, prePush } from "./git-hooks.ts";
import { stop } from "./stop.ts";

// The moments other than a tool call. Each gives an exit status: 0 to go on, 1 to refuse.
const GATES: Readonly<Record<string, (host: Host, args: readonly string[]) => number>> = {
  stop,
  "pre-commit": preCommit,
  "pre-push": prePush,
  ci,
};

const [name = "", ...args] = process.argv.slice(process.argv[2] === "guard" ? 3 : 2);
try {
  process.exitCode = GATES[name]?.(diskHost(), args) ?? 2;
} catch (error) {
  process.stderr.write(`cerrojo: ${printable(error instanceof Error ? error.message : String(error))}\n`);
  // An agent takes 2 at its stop as an order to go on, and would never finish.
  process.exitCode = name === "stop" ? 1 : 2;
}
