import process from "node:process";
import { CommanderError } from "commander";
import { messageOf, UserError } from "../../host/user-error.ts";
import { commandTable } from "./command-table.ts";
import { programFor } from "./program.ts";

const COULD_NOT_RUN = 2;

/** Without `--help`, a mistyped command gets a suggestion. */
const helpWords = (topic: readonly string[]): readonly string[] =>
  topic[0] === undefined || commandTable.some(({ name }) => name === topic[0]) ? [...topic, "--help"] : topic;

async function run(args: readonly string[]): Promise<void> {
  const words = args[0] === "help" ? helpWords(args.slice(1)) : args;
  // Help and completion print only cerrojo's own words, and start sooner without the masker.
  if (!/^(-|help$|completion$)/.test(args[0] ?? "")) (await import("./masked-output.ts")).maskOutput(words);
  if (words.length === 0) (await import("./status.ts")).printStatus();
  else await (await programFor(words)).parseAsync(words, { from: "user" });
}

async function fail(error: unknown): Promise<void> {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    return;
  }
  if (process.env.CERROJO_DEBUG) console.error(error);
  const message = messageOf(error);
  const isExpected = error instanceof UserError || (error instanceof Error && "syscall" in error);
  const advice = isExpected ? "" : "\nThis is a fault in cerrojo. CERROJO_DEBUG=1 prints the details for a report.";
  process.exitCode = COULD_NOT_RUN;
  const { inertInCi, printable } = await import("../report/terminal.ts");
  process.stderr.write(inertInCi(`cerrojo: ${printable(message)}${advice}\n`));
}

export function main(): void {
  // A reader such as `head` may leave early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => (error.code === "EPIPE" ? process.exit() : fail(error)));
  run(process.argv.slice(2)).catch(fail);
}
