import process from "node:process";
import { type Command, Option } from "commander";
import { createConnection } from "vscode-languageserver/node";
import { agentNamed } from "../../../knowledge/agents/all.ts";
import { serve } from "../../lsp/server.ts";
import { warnIfTyped } from "../stdio-server.ts";

export function configure(command: Command): void {
  command
    .option("--agent <name>", "only what matters to this agent")
    .option("--stdio", "speak over stdin and stdout (the only way; editors pass it by habit)")
    // VS Code's client adds this, and the library reads it to exit when the editor does.
    .addOption(new Option("--clientProcessId <pid>").hideHelp())
    .action(({ agent }: { agent?: string }) => {
      const only = agent === undefined ? undefined : agentNamed(agent);
      warnIfTyped("an editor", "Have yours start `cerrojo lsp` as a language server.");
      serve(createConnection(process.stdin, process.stdout), only);
    });
}
