import type { Assignment, Command } from "unbash";
import { assign, type Context, deeper, lookUp, type Shell } from "../context.ts";
import { type Result, SILENT, SUCCESS } from "../flow.ts";
import { entryFor, runNode, start } from "../follow.ts";
import { showSecrets } from "../secrets.ts";
import { hole, withoutUnset } from "../unknown.ts";
import { expandText, expandWord } from "./expand.ts";
import { redirected } from "./redirects.ts";

function runAssignment(context: Context, { name, value, append, index }: Assignment, exported: boolean): void {
  const words = { ...context, carried: [] };
  const given =
    value.type === "Word" ? [expandText(words, value)] : value.elements.flatMap((word) => expandWord(words, word));
  const before = append || index ? (lookUp(context, name)?.values ?? []) : [];
  const values = value.type === "Word" && !index ? [(before[0] ?? "") + given[0]] : [...before, ...given];
  assign(context, name, values, { origins: words.carried, exported });
}

function restore(shell: Shell, hidden: NonNullable<Shell["hidden"]>): void {
  for (const [name, variable] of hidden) {
    if (variable) shell.variables.set(name, variable);
    else shell.variables.delete(name);
  }
}

function callFunction(context: Context, [name = "", ...args]: readonly string[]): Result {
  const { shell } = context;
  const found = shell.functions.get(name);
  const key = `${name}()`;
  if (!found || context.stack.filter((entry) => entry === key).length >= 2) return SILENT;
  const outer = { args: shell.args, hidden: shell.hidden };
  const hidden = new Map();
  Object.assign(shell, { args: [shell.args[0], ...args], hidden });
  const result = runNode({ ...deeper(context, key), source: found.source }, found.body);
  restore(shell, hidden);
  Object.assign(shell, outer, { jump: shell.jump === "exit" ? "exit" : undefined });
  return result;
}

/** `context` has the command in its chain; substitutions in its words belong to `outer`. */
export function runCommand(outer: Context, context: Context, node: Command): Result {
  const { shell } = context;
  const expanding = { ...outer, carried: context.carried };
  const arrays: Assignment[] = [];
  const words = (node.name ? [node.name, ...node.args] : []).flatMap((word) => {
    if (word.type === "Word") return expandWord(expanding, word);
    if (word.value.type === "Word" && !word.append) return [`${word.name}=${expandText(expanding, word.value)}`];
    arrays.push(word);
    return word.append ? [] : [word.name];
  });
  // In `$SUDO rm x`, an unset variable leaves `rm` as the program.
  if (words[0] && withoutUnset(words[0]) === "" && entryFor(context, words[1] ?? "") && !node.name?.text.includes('"'))
    words.shift();
  // `set -x` prints each command with its variables filled in.
  if (shell.settings.includes("xtrace")) showSecrets(context, context.carried);
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  const temporary = new Map(words.length > 0 ? assignments.map(({ name }) => [name, shell.variables.get(name)]) : []);
  for (const assignment of assignments) runAssignment(outer, assignment, words.length > 0);
  const result = redirected(context, node.redirects, (stdin) => {
    if (words.length === 0) return assignments.some(({ text }) => /\$\(|`/.test(text)) ? SILENT : SUCCESS;
    if (!shell.functions.has(words[0] ?? "")) return start({ ...context, stdin }, words);
    return callFunction({ ...context, stdin }, words);
  });
  restore(shell, temporary);
  for (const array of arrays) runAssignment(outer, array, false);
  return result;
}

/** Sets `NAME=value` words, as `export` and `env` do. Gives the words that follow them. */
export function assignWords(context: Context, words: readonly string[], exported = true): readonly string[] {
  for (const [index, word] of words.entries()) {
    const [, name, value = hole(word)] = word.match(/^([\w.-]+)=(.*)$/s) ?? [];
    if (!name) return words.slice(index);
    assign(context, name, [value], { origins: context.carried, exported });
  }
  return [];
}
