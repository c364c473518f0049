import type { CompoundList, For, Select, While } from "unbash";
import { assign, type Context, isNearBudget, spend } from "../context.ts";
import { type Flow, flow, joined, type Result, recordsOf, SILENT } from "../flow.ts";
import { runNode } from "../follow.ts";
import { hole } from "../unknown.ts";
import { followBranches } from "./branches.ts";
import { not } from "./conditions.ts";
import { expandWord } from "./expand.ts";

const MAX_ROUNDS = 32;

/** The common prefix of `items`, followed by unknown text. */
function summary(items: readonly string[]): string {
  let prefix = items[0] ?? "";
  for (const item of items)
    while (!item.startsWith(prefix)) prefix = prefix.slice(0, Math.min(prefix.length - 1, 4096));
  return prefix + hole("…");
}

/** After one round of a loop: clears its `break` or `continue`, and says whether another round follows. */
export function continuesLoop({ shell }: Context): boolean {
  const { jump } = shell;
  if (jump === "break" || jump === "continue") shell.jump = undefined;
  return jump === undefined || jump === "continue";
}

/** Visits the items while `goesOn`, and joins the output. When there are too many, the rest become one unknown item. */
export function forEachItem(
  context: Context,
  items: readonly string[],
  // biome-ignore lint/suspicious/noConfusingVoidType: a visit may print nothing
  visit: (item: string) => Flow | void,
  goesOn = () => true,
): Result {
  const output: Flow[] = [];
  for (const [index, item] of items.entries()) {
    spend(context.world, 1);
    const last = index < items.length - 1 && isNearBudget(context.world);
    output.push(visit(last ? summary(items.slice(index)) : item) ?? SILENT);
    if (!goesOn() || last) break;
  }
  return joined(output);
}

export function runFor(context: Context, node: For | Select): Result {
  const words = { ...context, carried: [] };
  const items = node.wordlist?.flatMap((word) => expandWord(words, word)) ?? context.shell.args.slice(1);
  const round = (item: string): Result => {
    assign(context, node.name.value, [item], { origins: words.carried });
    return runNode(context, node.body);
  };
  return forEachItem(context, items, round, () => continuesLoop(context));
}

/** For a loop that runs an unknown number of times: its body may run, or not. */
export function runOnce(context: Context, body: CompoundList): Result {
  let output = SILENT;
  const round = (inner: Context): Result => {
    output = runNode(inner, body);
    continuesLoop(inner);
    return SILENT;
  };
  followBranches(context, [round, () => SILENT]);
  return joined([output]);
}

export function runWhile(context: Context, node: While): Result {
  const output: Flow[] = [];
  const clause = context.source.text.slice(node.clause.pos, Math.min(node.clause.end, node.clause.pos + 200));
  if (/^(IFS=\S*\s+)?read\b/.test(clause)) {
    const round = (line: string): Result => {
      runNode({ ...context, stdin: flow(line, context.stdin.origins) }, node.clause);
      return runNode({ ...context, stdin: SILENT }, node.body);
    };
    return forEachItem(context, recordsOf(context.stdin), round, () => continuesLoop(context));
  }
  const state = (): string =>
    JSON.stringify([context.shell.args, [...context.shell.variables.values()].map(({ values }) => values)]);
  let earlier = new Map(context.shell.variables);
  for (let rounds = 0, before = ""; before !== state(); rounds++) {
    if (rounds === MAX_ROUNDS) {
      // One more round, in which whatever the loop changes is unknown, stands for all the rest.
      for (const [name, variable] of context.shell.variables)
        if (String(earlier.get(name)?.values) !== String(variable.values))
          assign(context, name, [hole(`$${name}`)], variable);
      return joined([...output, runOnce(context, node.body)]);
    }
    [before, earlier] = [state(), new Map(context.shell.variables)];
    const test = runNode(context, node.clause);
    output.push(test);
    const goes = node.kind === "until" ? not(test.ok) : test.ok;
    if (goes === undefined || (goes && isNearBudget(context.world)))
      return joined([...output, runOnce(context, node.body)]);
    if (!goes) break;
    output.push(runNode(context, node.body));
    if (!continuesLoop(context)) break;
  }
  return joined(output);
}
