import type { CompoundList, For, Select, While } from "unbash";
import { assign, type Context, isNearBudget, spend } from "../context.ts";
import { type Flow, flow, joined, linesOf, type Result, SILENT, status } from "../flow.ts";
import { runNode } from "../follow.ts";
import { hole } from "../unknown.ts";
import { eitherWay } from "./branches.ts";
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

/** Visits each item. When there are too many, the rest become one unknown item. `false` from `visit` stops it. */
export function forEachItem(context: Context, items: readonly string[], visit: (item: string) => unknown): void {
  for (const [index, item] of items.entries()) {
    spend(context.world, 1);
    const last = index < items.length - 1 && isNearBudget(context.world);
    if (visit(last ? summary(items.slice(index)) : item) === false || last) return;
  }
}

/** Runs the body once. Returns whether the loop continues. */
function round(context: Context, body: CompoundList, output: Flow[]): boolean {
  output.push(runNode(context, body));
  const { jump } = context.shell;
  if (jump === "break" || jump === "continue") context.shell.jump = undefined;
  return jump === undefined || jump === "continue";
}

export function runFor(context: Context, node: For | Select): Result {
  const words = { ...context, carried: [] };
  const items = node.wordlist?.flatMap((word) => expandWord(words, word)) ?? context.shell.args.slice(1);
  const output: Flow[] = [];
  forEachItem(context, items, (item) => {
    assign(context, node.name.value, [item], { origins: words.carried });
    return round(context, node.body, output);
  });
  return joined(output);
}

export function runOnce(context: Context, body: CompoundList): Result {
  const output: Flow[] = [];
  eitherWay(context, [(inner) => status(round(inner, body, output)), () => SILENT]);
  return joined(output);
}

export function runWhile(context: Context, node: While): Result {
  const output: Flow[] = [];
  const clause = context.source.text.slice(node.clause.pos, Math.min(node.clause.end, node.clause.pos + 200));
  if (/^(IFS=\S*\s+)?read\b/.test(clause)) {
    forEachItem(context, linesOf(context.stdin.text().replaceAll("\0", "\n")), (line) => {
      runNode({ ...context, stdin: flow(line, context.stdin.origins) }, node.clause);
      return round({ ...context, stdin: SILENT }, node.body, output);
    });
    return joined(output);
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
    if (!goes || !round(context, node.body, output)) break;
  }
  return joined(output);
}
