import process from "node:process";
import { Command, CommanderError } from "commander";
import { UserError } from "../host/user-error.ts";
import { VERSION } from "../host/version.ts";
import { printable } from "../report/terminal.ts";
import { commandTable } from "./command-table.ts";

const COULD_NOT_RUN = 2;

async function program(args: readonly string[]): Promise<Command> {
  const root = new Command("cerrojo")
    .description("See what a coding agent loads, prove which rules hold, and lock the rest.")
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride();
  const chosen = args[0] === "help" ? args[1] : args[0];
  for (const { name, group, summary, example, load } of commandTable) {
    const command = root.command(name).description(summary).helpGroup(group);
    command.addHelpText("after", `\nExample:\n  ${example}`);
    if (name === chosen) (await load()).configure(command);
  }
  return root;
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT_RUN;
    return;
  }
  if (process.env.CERROJO_DEBUG) console.error(error);
  const message = error instanceof Error ? error.message : String(error);
  const isExpected = error instanceof UserError || (error instanceof Error && "syscall" in error);
  const advice = isExpected ? "" : "\nThis is a fault in cerrojo. CERROJO_DEBUG=1 prints the details for a report.";
  process.stderr.write(`cerrojo: ${printable(message)}${advice}\n`);
  process.exitCode = COULD_NOT_RUN;
}

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => (error.code === "EPIPE" ? process.exit() : fail(error)));

program(process.argv.slice(2))
  .then((root) => root.parseAsync())
  .catch(fail);
