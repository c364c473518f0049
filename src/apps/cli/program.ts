import { Command } from "commander";
import { VERSION } from "../../host/version.ts";
import { commandTable } from "./command-table.ts";

/** The command line. Only the command that `args` names is loaded, so each starts quickly. */
export async function programFor(args: readonly string[]): Promise<Command> {
  const root = new Command("cerrojo")
    .description("See what a coding agent loads, prove which rules hold, and lock the rest.")
    .version(VERSION)
    .helpCommand(false)
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText("after", "\nStart with `cerrojo check`. `cerrojo COMMAND --help` gives options and an example.");
  for (const { name, group, summary, example, load } of commandTable) {
    const command = root.command(name).description(summary).helpGroup(group);
    command.addHelpText("after", `\nExample:\n  ${example}`).showHelpAfterError(`Example: ${example}`);
    if (name === args[0]) (await load()).configure(command, programFor);
  }
  return root;
}
