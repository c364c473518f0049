import { type Command, Option } from "commander";
import { print } from "../../report/terminal.ts";
import type { Options } from "../check-folders.ts";

const FORMATS: readonly Options["format"][] = ["text", "json", "sarif", "github", "gitlab"];

async function run(directories: readonly string[], options: Options): Promise<void> {
  const { checkFolders, explanation } = await import("../check-folders.ts");
  if (options.explain === undefined) await checkFolders(directories, options);
  else print(explanation(options.explain));
}

export function configure(command: Command): void {
  command
    .argument("[folders...]", "what to check (default: the current folder)")
    .option("--all", "also show suggestions, and every place of each finding")
    .option("--agent <name>", "only what matters to this agent")
    .option("--explain <code>", "say what a finding's code means")
    .addOption(new Option("--format <name>", "how to print").choices(FORMATS).default("text"))
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .option("--fix", "apply the repairs that are safe")
    .option("--dry-run", "with --fix, show the changes and write nothing")
    .option("--baseline <file>", "hide the findings that this file records")
    .addOption(new Option("--update-baseline", "record the present findings in that file").conflicts("dryRun"))
    .option("--machine", "also check this machine's settings and installed clients")
    .option("--managed-dir <folder>", "where the organisation's files are, for --machine")
    .action(run);
}
