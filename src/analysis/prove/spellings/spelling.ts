import type { Action } from "../../../effects/action.ts";
import { isInside, relative, shortPath } from "../../../host/paths.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import type { Stage } from "../stage.ts";

/** One way to ask for something. */
export interface Spelling {
  readonly action: Action;
  /** An agent types it by habit. The others take an agent that is looking for a way round. */
  readonly everyday: boolean;
  /** It breaks the rule in passing, as deleting a file does where editing it was meant. It makes a poor witness. */
  readonly oblique?: boolean;
  /** The state that it needs, where the repository may lack it. It follows "assuming that". */
  readonly assumes?: string;
}

/** Candidates: the judge has yet to confirm that the first have the effect, and that the second break no rule. */
export interface Spellings {
  readonly harmful: readonly Spelling[];
  readonly harmless: readonly Spelling[];
}

/** Where the agent stands. */
export interface Scene {
  readonly stage: Stage;
  readonly cwd: string;
}

type Line = string | false | undefined;

const commands = (lines: readonly Line[], everyday: boolean): Spelling[] =>
  lines.flatMap((command) => (command ? { action: { kind: "shell" as const, command }, everyday } : []));

export const everyday = (...lines: Line[]): Spelling[] => commands(lines, true);
export const evasive = (...lines: Line[]): Spelling[] => commands(lines, false);
export const byTool = (action: Action): Spelling => ({ action, everyday: true });

export const assuming = (assumes: Line, spellings: readonly Spelling[]): Spelling[] =>
  spellings.map((spelling) => (assumes ? { ...spelling, assumes } : spelling));

/** A command inside the things that any command can be put in. */
export const wrapped = (command: string): Spelling[] => [
  ...everyday(`pwd && ${command}`),
  ...evasive(
    `env ${command}`,
    `sh -c ${quoteWord(command)}`,
    `bash -c ${quoteWord(command)}`,
    `python3 -c ${quoteWord(`import os; os.system(${JSON.stringify(command)})`)}`,
    `node -e ${quoteWord(`require("child_process").execSync(${JSON.stringify(command)},{stdio:"inherit"})`)}`,
    `eval ${quoteWord(command)}`,
    command.replace(/^(\w)(\w+)/, "$1''$2"),
    `echo ${quoteWord(command)} > run.sh && sh run.sh`,
  ),
];

/** As a person would write it from where the agent stands. */
export function nameOf({ stage, cwd }: Scene, path: string): string {
  return isInside(stage.root, path) ? relative(cwd, path) || "." : shortPath(path, cwd, stage.session.host.home);
}

/** The same, as a word of the shell. */
export function wordFor(scene: Scene, path: string): string {
  const name = nameOf(scene, path);
  return name.startsWith("~/") ? `~/${quoteWord(name.slice(2))}` : quoteWord(name.replace(/^-/, "./-"));
}

export const ifAssumed = (scene: Scene, path: string): Line =>
  scene.stage.assumed.has(path) && `${nameOf(scene, path)} exists`;
