import { paragraph } from "./terminal.ts";

/** What each step of the loop does, so that every command describes it in the same words. */
const PURPOSES: Readonly<Record<string, string>> = {
  "cerrojo check": "shows each finding, with its fix",
  "cerrojo review": "shows which rules your agents broke",
  "cerrojo init": "locks the stock rules, against the usual disasters",
  "cerrojo init --adopt": "locks the stock rules and your own",
  "cerrojo adopt": "proposes locks for the rules that you wrote",
  "cerrojo sync": "writes the locks of your policy",
  "cerrojo test": "proves that the locks hold",
};

export const describeStep = (command: string): string => `\`${command}\` ${PURPOSES[command] ?? "shows more"}.`;

/** The last line of a command's output. */
export const nextLine = (command: string, after = ""): string =>
  paragraph(`Next: ${describeStep(command)} ${after}`.trimEnd());
