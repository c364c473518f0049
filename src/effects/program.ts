import { Arguments, type Grammar } from "../syntax/shell/arguments.ts";
import type { Context } from "./context.ts";
import type { Result } from "./flow.ts";

/** One invocation of a program. */
export interface Call extends Context {
  readonly name: string;
  readonly args: readonly string[];
  readonly options: Arguments;
  readonly operands: readonly string[];
}

/** `show` prints the file; `send` hands it to the network or another store; `edit` rewrites it, or all below it. */
export type Role = "show" | "send" | "write" | "edit" | "delete" | "contact" | "none";

/** What a program does, never whether it may. */
export interface Program extends Grammar {
  /** Separated by spaces. */
  readonly names: string;
  /** What happens to each operand. The last role goes for the rest. */
  readonly operands?: readonly Role[];
  /** What happens to the value of an option. */
  readonly values?: Readonly<Record<string, Role>>;
  /** `operands` applies only with one of these options or subcommands… */
  readonly when?: string;
  /** …and with none of these. */
  readonly unless?: string;
  /** Of the files below a folder, it edits only those with one of these extensions. */
  readonly extensions?: string;
  /** A file in gitignore syntax, in the current folder, that lists what the program does not edit. */
  readonly ignoreFile?: string;

  /** The program prints nothing of its input, and touches no file that its arguments name. */
  readonly inert?: boolean;
  /** Subcommands that mean the same, joined by commas: `install,i,add remove,rm`. */
  readonly synonyms?: string;
  /** Each operand is a task to run, if the first operand matches. */
  readonly tasks?: RegExp;
  grammarOf?(subcommand: string): Grammar | undefined;
  /** Custom handler. Returns the program's output, if any. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most programs print nothing, and so return nothing
  run?(call: Call): Result | void;
}

/** A call of `name`, with `args` read by `grammar`. */
export function callOf(context: Context, name: string, args: readonly string[] = [], grammar: Grammar = {}): Call {
  const options = new Arguments(args, grammar);
  // Not a spread: one that adds fields is many times slower, and this runs for every command.
  const { world, shell, chain, source, stdin, carried, stack } = context;
  return { world, shell, chain, source, stdin, carried, stack, name, args, options, operands: options.operands };
}

/** Commands, and their effects other than `run`, in the project that test/effects/examples.test.ts makes. */
export type Examples = Readonly<Record<string, readonly string[]>>;

/** Whether `name` is one of the words of an entry's `names`. */
export function listsName(names: string, name: string): boolean {
  const isEdge = (at: number): boolean => names.charAt(at).trim() === "";
  if (name === "" || name.includes(" ") || name.includes("\n")) return false;
  for (let at = names.indexOf(name); at !== -1; at = names.indexOf(name, at + 1))
    if (isEdge(at - 1) && isEdge(at + name.length)) return true;
  return false;
}
