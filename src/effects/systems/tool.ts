import type { Grammar } from "../../syntax/shell/arguments.ts";
import type { System } from "../effect.ts";
import type { Call } from "../program.ts";

/**
 * What a command does, from least to most severe. `local` reaches no system, and `secret` is a read that prints
 * a secret. Those between `change` and `destroy` are changes with a purpose that a rule can name.
 */
export const CLASSES = [
  ...(["local", "read", "secret", "change"] as const),
  ...(["reconfigure", "deploy", "publish", "open-access", "bypass-review", "destroy"] as const),
];
export type VerbClass = (typeof CLASSES)[number];

/** What a command does to a system, whatever its target is. */
export interface Classification {
  readonly does: VerbClass;
  /** The words that decided it: `rollout restart`, `DROP TABLE`. Never a value that the user gave. */
  readonly words?: string;
  readonly on?: System;
  /** Part of its input is only known when it runs, so it may do worse. */
  readonly isUnsure?: boolean;
}

/** A call of a tool, with its arguments read by the tool's own grammar. */
export interface ToolCall extends Call {
  /** What earlier commands of the same tool call selected. See `Tool.selects`. */
  readonly selected: ReadonlyMap<string, string>;
}

/**
 * A program that acts on a system outside the repository.
 *
 * Each class lists phrases, separated by a comma and a space. A phrase has the words with which the operands start,
 * and any options: `volume rm|prune`, `sync --delete`, `get secret -o=yaml|json`, `clean !--cache`. `*` stands for any
 * text in a word, `..` for any number of words, and `$` for the end. The longest phrase that fits wins. A command that
 * fits none is classed by its first common verb (`verbs.ts`), and with no such verb it is a change.
 */
export interface Tool extends Grammar, Partial<Readonly<Record<VerbClass, string>>> {
  /** Separated by spaces. */
  readonly names: string;
  readonly on: System;
  /** The class of every command that fits no phrase, for a program whose words are not the common verbs. */
  readonly otherwise?: VerbClass;
  /** The first and the last operand that can be the verb, counted from 0. */
  readonly verbAt?: readonly [number, number];
  /** Leading words that change nothing, such as gcloud's `beta`. */
  readonly prefixes?: string;
  /** Phrases that make any command a read. `--dry-run` always does. */
  readonly dryRun?: string;
  /**
   * What a call acts on. Each item gives one name, from the first of its sources that has a value: `--option`,
   * `--flag:name`, `#1` (an operand), `$VARIABLE`, `.env$VARIABLE` (also from `.env`), `@key` (see `selects`),
   * `file:key`, `file:` (all of its text) or `=default`. An item that starts with `host` names a machine.
   */
  readonly targets?: readonly string[];
  /** Custom handler for names or addresses that `targets` cannot express. */
  moreTargets?(call: ToolCall): readonly (string | undefined)[];
  /** Commands that switch the target for later ones, such as `config use-context`, each with a key to store it. */
  readonly selects?: Readonly<Record<string, string>>;
  /** Custom classifier, such as one that reads the SQL. If it returns undefined, the phrases decide. */
  judge?(call: ToolCall): Classification | undefined;
  /** The call starts a command on the system: its words, and the variables that it is given. */
  enters?(call: ToolCall): InnerCommand | undefined;
}

export interface InnerCommand {
  readonly command: readonly string[];
  /** As `NAME=value`. */
  readonly variables?: readonly string[];
  /** The command runs in a new container, which holds no data or secrets yet. */
  readonly isFresh?: boolean;
}

/** Gives each entry of a family the fields that it does not set itself. */
export const withDefaults = (
  defaults: Omit<Tool, "names">,
  tools: readonly (Omit<Tool, "on"> & Partial<Tool>)[],
): Tool[] => tools.map((tool) => ({ ...defaults, ...tool }));

/** A line for the shell of the other system. */
export const shellLine = (text: string | undefined): InnerCommand | undefined =>
  text ? { command: ["sh", "-c", text] } : undefined;
