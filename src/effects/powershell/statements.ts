import type { Statement } from "../../syntax/powershell/tree.ts";
import { isNearBudget, spend, withStatement } from "../context.ts";
import { read } from "../files.ts";
import { either, not } from "../interpreter/conditions.ts";
import { continuesLoop } from "../interpreter/loops.ts";
import { hole } from "../unknown.ts";
import { assignTo, evaluate, update } from "./expressions.ts";
import { located } from "./items.ts";
import { applyOperator } from "./operators.ts";
import { runPipeline } from "./pipelines.ts";
import { branch, forEach, type Scope, setLocal, show } from "./scope.ts";
import { runOn } from "./scripts.ts";
import {
  collected,
  is,
  itemsOf,
  listOf,
  originsIn,
  type Stream,
  textOf,
  traced,
  truthOf,
  UNKNOWN,
  type Value,
} from "./values.ts";

type Node<Kind> = Extract<Statement, { kind: Kind }>;

const MAX_ROUNDS = 500;

const following = (statements: readonly Statement[]) => (scope: Scope) => runStatements(scope, statements);
const holds = (scope: Scope, test: readonly Statement[]): boolean | undefined => {
  const [only] = test;
  const output = runStatements(scope, test);
  return !only || truthOf(only.kind === "assignment" ? evaluate(scope, only.target) : collected(output));
};

function runLoop(scope: Scope, node: Node<"loop">): Stream {
  const outputs = [runStatements(scope, node.first)];
  const before = new Map(scope.locals);
  // A loop without a step often only waits, and does the same in every round, so it gets fewer rounds.
  const limit = node.step.length > 0 ? MAX_ROUNDS : 32;
  for (let rounds = 0; continuesLoop(scope); rounds++) {
    spend(scope.world, 0, 4);
    const test = node.goesOn ? holds(scope, node.test) : not(holds(scope, node.test));
    if (test === false) break;
    if (test === undefined || rounds === limit || isNearBudget(scope.world)) {
      // One more round, in which whatever the loop changes is not known, stands for all the rest.
      if (test === undefined) outputs.push(branch(scope, undefined, following([...node.body, ...node.step])));
      continuesLoop(scope);
      for (const [name, value] of scope.locals)
        if (before.has(name) && before.get(name) !== value && !Array.isArray(value))
          scope.locals.set(name, traced(hole(`$${name}`), originsIn(value)));
      outputs.push(branch(scope, undefined, following(node.body)));
      continuesLoop(scope);
      break;
    }
    outputs.push(runStatements(scope, node.body));
    if (!continuesLoop(scope)) break;
    runStatements(scope, node.step);
  }
  return outputs.flat();
}

function runSwitch(scope: Scope, { flags, subject, clauses }: Node<"switch">): Stream {
  const has = (letter: string): boolean => flags.some((flag) => flag.startsWith(letter));
  const given = evaluate(scope, subject);
  const items = has("f") ? itemsOf([read(scope, located(scope, textOf(given)))]) : listOf(given ?? "");
  const operator = has("r") ? "-match" : has("w") ? "-like" : "-eq";
  const fits = (item: Value, pattern: Value): boolean | undefined =>
    truthOf(
      is(pattern, "script") ? collected(runOn(scope, pattern, item)) : applyOperator(scope, operator, item, pattern),
    );
  const outer = scope.locals.get("_") ?? null;
  const output = forEach(scope, items, (item) => {
    scope.locals.set("_", item);
    let matched: boolean | undefined = false;
    const ordered = [...clauses.filter(({ pattern }) => pattern), ...clauses.filter(({ pattern }) => !pattern)];
    return ordered.flatMap(({ pattern, body }) => {
      if (scope.shell.jump) return [];
      const test = pattern ? fits(item, evaluate(scope, pattern)) : not(matched);
      matched = either(matched, test);
      return branch(scope, test, following(body));
    });
  });
  scope.locals.set("_", outer);
  return output;
}

function runTry(scope: Scope, { body, catches, last }: Node<"try">): Stream {
  const { shell, locals } = scope;
  const outputs = [runStatements(scope, body)];
  const jump = shell.jump === "exit" && catches.length > 0 ? undefined : shell.jump;
  shell.jump = undefined;
  const item = locals.get("_") ?? null;
  locals.set("_", UNKNOWN);
  for (const handler of catches) outputs.push(branch(scope, undefined, following(handler)));
  locals.set("_", item);
  outputs.push(runStatements(scope, last));
  shell.jump ??= jump;
  return outputs.flat();
}

function assignedValue(scope: Scope, node: Statement): Value {
  // A list stays a list, even an empty one, unless it goes through a pipeline.
  const [stage, next] = node.kind === "pipeline" ? node.stages : [];
  if (node.kind === "pipeline" && stage && !next && !stage.args && stage.redirects.length === 0)
    return evaluate(withStatement(scope, node.start, node.end), stage.head);
  const output = runStatement(scope, node);
  return node.kind === "assignment" ? evaluate(scope, node.target) : collected(output);
}

function runStatement(scope: Scope, node: Statement): Stream {
  switch (node.kind) {
    case "pipeline":
      return runPipeline(scope, node);
    case "chain": {
      const first = runStatement(scope, node.left);
      return [...first, ...branch(scope, node.operator === "&&" || undefined, following([node.right]))];
    }
    case "assignment":
      if (node.operator) update(scope, node.target, node.operator, assignedValue(scope, node.value));
      else assignTo(scope, node.target, assignedValue(scope, node.value));
      return [];
    case "if":
      return branch(scope, holds(scope, node.test), following(node.yes), following(node.no));
    case "foreach":
      return forEach(scope, itemsOf(runStatements(scope, node.items)), (item) => {
        setLocal(scope, node.name, item);
        return runStatements(scope, node.body);
      });
    case "loop":
      return runLoop(scope, node);
    case "switch":
      return runSwitch(scope, node);
    case "try":
      return runTry(scope, node);
    case "function":
      scope.locals.set(`function:${node.name}`, { kind: "script", block: node.block, source: scope.source });
      return [];
    case "jump": {
      const { keyword } = node;
      const leavesLoop = keyword === "break" || keyword === "continue";
      const output = leavesLoop ? [] : runStatements(scope, node.value);
      scope.shell.jump = leavesLoop || keyword === "return" ? keyword : "exit";
      return keyword === "return" ? output : keyword === "throw" ? show(scope, output) : [];
    }
  }
}

export function runStatements(scope: Scope, statements: readonly Statement[]): Stream {
  return statements.flatMap((statement) => (scope.shell.jump ? [] : runStatement(scope, statement)));
}
