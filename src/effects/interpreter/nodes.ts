import type { AndOr, Case, CompoundList, Elif, If, Pipeline, SyntaxNode } from "unbash";
import { type Context, spend, subshell, withStatement } from "../context.ts";
import { type Flow, joined, type Result, SILENT, SUCCESS, status } from "../flow.ts";
import { followBranches } from "./branches.ts";
import { runCommand } from "./command.ts";
import { both, either, matchesPattern, not, testExpression } from "./conditions.ts";
import { arithmetic, expandPattern, expandText } from "./expand.ts";
import { runFor, runOnce, runWhile } from "./loops.ts";
import { redirected } from "./redirects.ts";
import { runTraps } from "./scripts.ts";

function runList(context: Context, nodes: readonly SyntaxNode[]): Result {
  const results: Result[] = [];
  for (const node of nodes) if (!context.shell.jump) results.push(runNode(context, node));
  return { ...joined(results), ok: results.at(-1)?.ok };
}

function runAndOr(context: Context, { commands, operators }: AndOr): Result {
  const output: Flow[] = [];
  let ok: boolean | undefined = true;
  for (const [index, command] of commands.entries()) {
    const and: boolean = operators[index - 1] !== "||";
    if (context.shell.jump || ok === !and) continue;
    const certain: boolean = ok !== undefined;
    const ways = [(inner: Context) => runNode(inner, command), ...(certain || and ? [] : [() => SILENT])];
    const result: Result = followBranches(context, ways);
    if (!certain) context.shell.jump = undefined;
    output.push(result);
    ok = and ? both(ok, result.ok) : either(ok, result.ok);
  }
  return { ...joined(output), ok };
}

function runPipeline(context: Context, { commands, prefixes }: Pipeline): Result {
  let result: Result = context.stdin;
  for (const [index, command] of commands.entries()) {
    // Output is lazy. Computing it now and then keeps a long pipeline from overflowing the stack.
    if (index % 100 === 99) result.text();
    result = runNode({ ...(commands.length > 1 ? subshell(context) : context), stdin: result }, command);
  }
  const ok = commands.length > 1 ? undefined : result.ok;
  return { ...result, ok: prefixes.filter(({ type }) => type === "Negation").length % 2 ? not(ok) : ok };
}

function runIf(context: Context, [first, ...rest]: readonly (If | Elif)[], otherwise?: CompoundList): Result {
  if (!first) return otherwise ? runNode(context, otherwise) : SUCCESS;
  const test = runNode(context, first.clause);
  const ways = [
    ...(test.ok === false ? [] : [(inner: Context) => runNode(inner, first.then)]),
    ...(test.ok === true ? [] : [(inner: Context) => runIf(inner, rest, otherwise)]),
  ];
  const result = followBranches(context, ways);
  return { ...joined([test, result]), ok: result.ok };
}

function runCase(context: Context, { word, items }: Case): Result {
  const subject = expandText(context, word);
  const ways: ((context: Context) => Result)[] = [];
  for (const [index, item] of items.entries()) {
    const matches = item.pattern
      .map((each) => matchesPattern(subject, expandPattern(context, each)))
      .reduce(either, false);
    if (matches === false) continue;
    const last = items.findIndex(({ terminator }, at) => at >= index && terminator !== ";&" && terminator !== ";;&");
    const bodies = items.slice(index, last === -1 ? undefined : last + 1).map(({ body }) => body);
    ways.push((inner) => runList(inner, bodies));
    if (matches) return followBranches(context, ways);
  }
  return followBranches(context, [...ways, () => SUCCESS]);
}

export function runNode(context: Context, node: SyntaxNode): Result {
  switch (node.type) {
    case "Script":
    case "CompoundList":
      return runList(context, node.commands);
    case "Statement":
      return node.background ? joined([runNode(subshell(context), node.command)]) : runNode(context, node.command);
    case "Command":
      spend(context.world, 1, context.shell.variables.size >> 4);
      return runCommand(context, { ...withStatement(context, node.pos, node.end), carried: [] }, node);
    case "AndOr":
      return runAndOr(context, node);
    case "Pipeline":
      return runPipeline(context, node);
    case "Redirected":
      return redirected(withStatement(context, node.pos, node.end), node.redirects, (stdin) =>
        runNode({ ...context, stdin }, node.command),
      );
    case "If":
      return runIf(context, [node, ...node.elif], node.else);
    case "Case":
      return runCase(context, node);
    case "For":
    case "Select":
      return runFor(context, node);
    case "While":
      return runWhile(context, node);
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) arithmetic(context, part);
      return runOnce(context, node.body);
    case "Function":
      context.shell.functions = new Map(context.shell.functions).set(node.name.value, {
        body: node.body,
        source: context.source,
      });
      spend(context.world, 1, context.shell.functions.size >> 4);
      return SUCCESS;
    case "Subshell":
    case "Coproc": {
      const inner = subshell(context);
      return runTraps(inner, runNode(inner, node.body));
    }
    case "BraceGroup":
      return runNode(context, node.body);
    case "TestCommand":
      return status(testExpression({ ...context, carried: [] }, node.expression));
    case "ArithmeticCommand": {
      const value = arithmetic({ ...context, carried: [] }, node.expression);
      return status(Number.isNaN(value) ? undefined : value !== 0);
    }
    default:
      return SILENT;
  }
}
