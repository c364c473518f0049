import type { Expression } from "../../syntax/powershell/tree.ts";
import { PastLimit, spend } from "../context.ts";
import { not } from "../interpreter/conditions.ts";
import { withoutUnset } from "../unknown.ts";
import { callStatic } from "./dotnet.ts";
import { located, wholeText } from "./items.ts";
import { callMethod, indexed, propertyOf, setField } from "./members.ts";
import { applyOperator, joinedBy, split } from "./operators.ts";
import { branch, getVariable, type Scope, setLocal } from "./scope.ts";
import {
  collected,
  derived,
  fromNumber,
  fromTruth,
  is,
  isUnknown,
  itemsOf,
  listOf,
  numberOf,
  originsIn,
  table,
  textOf,
  traced,
  truthOf,
  UNKNOWN,
  unknownFrom,
  type Value,
} from "./values.ts";

const MAX_ITEMS = 500_000;

function cast(scope: Scope, type: string, value: Value): Value {
  if (type === "void") return null;
  if (type === "string") return derived(textOf(value), value);
  if (/^bool/.test(type)) return fromTruth(truthOf(value));
  if (/^(u?int\d*|long|double)$/.test(type)) return fromNumber(numberOf(value));
  if (type === "char" && typeof value === "number") return String.fromCharCode(value);
  if (/^io\.(file|directory)info$/.test(type)) return callStatic(scope, type, "new", [value]);
  if (/^(xml|datetime|version|char\[\])$/.test(type)) return unknownFrom(value);
  return /\[\]$|array|list\b/.test(type) ? listOf(value) : value;
}

export function assignTo(scope: Scope, target: Expression, value: Value): void {
  if (target.kind === "variable") setLocal(scope, target.name, value);
  else if (target.kind === "cast") assignTo(scope, target.operand, cast(scope, target.type, value));
  else if (target.kind === "list") {
    const values = listOf(value);
    for (const [at, one] of target.items.entries()) {
      const own = at === target.items.length - 1 ? collected(values.slice(at)) : (values[at] ?? null);
      assignTo(scope, one, own ?? (values.some(isUnknown) ? unknownFrom(values) : null));
    }
  } else if (target.kind === "member" || target.kind === "index") {
    const owner = evaluate(scope, target.target);
    const key = evaluate(scope, target.kind === "member" ? target.name : target.index);
    if (is(owner, "table")) setField(owner, textOf(key), value);
    else if (Array.isArray(owner) && numberOf(key) in owner) owner[numberOf(key)] = value;
    else if (Array.isArray(owner) && target.kind === "index") owner.push(unknownFrom(value));
  }
}

/** `$total += 1`, where a variable that nothing has set starts empty. */
export function update(scope: Scope, target: Expression, operator: string, value: Value): void {
  const before = evaluate(scope, target);
  const isUnset =
    target.kind === "variable" &&
    !target.name.startsWith("env:") &&
    typeof before === "string" &&
    before !== "" &&
    withoutUnset(before) === "";
  assignTo(scope, target, withinBudget(scope, applyOperator(scope, operator, isUnset ? null : before, value)));
}

function unary(scope: Scope, operator: string, operand: Expression): Value {
  if (operator === "++" || operator === "--") {
    update(scope, operand, operator.charAt(0), 1);
    return null;
  }
  const value = evaluate(scope, operand);
  if (operator === "!" || operator === "-not") return fromTruth(not(truthOf(value)));
  if (operator === ",") return [value];
  if (operator === "-join") return joinedBy(value, "");
  if (operator === "-split") return split(derived(textOf(value).trim(), value), /\s+/g);
  return operator === "-bnot" ? UNKNOWN : applyOperator(scope, operator, 0, value);
}

/** Counts a new text or list against the call's budget, which stops one that doubles. */
function withinBudget(scope: Scope, value: Value): Value {
  if (Array.isArray(value) && value.length > MAX_ITEMS) throw new PastLimit("a list of more than 500,000 items");
  spend(scope.world, 0, Array.isArray(value) ? value.length >> 7 : textOf(value).length >> 10);
  return value;
}

export function evaluate(scope: Scope, node: Expression): Value {
  switch (node.kind) {
    case "literal":
      return node.value;
    case "text": {
      const parts = node.parts.map((part) => evaluate(scope, part));
      return withinBudget(scope, traced(parts.map(textOf).join(""), originsIn(parts)));
    }
    case "variable":
      // `${./notes.txt}` is the text of that file.
      if (/^([a-z]:|\.{1,2})[\\/]/.test(node.name)) return wholeText(scope, located(scope, node.name));
      return getVariable(scope, node.name);
    case "group": {
      const [only] = node.body;
      const output = scope.run(scope, node.body);
      if (node.opener === "@(") return withinBudget(scope, itemsOf(output));
      return node.opener === "(" && only?.kind === "assignment" ? evaluate(scope, only.target) : collected(output);
    }
    case "list":
      return node.items.map((item) => evaluate(scope, item));
    case "table":
      return table(
        node.entries.map(([key, value]) => [textOf(evaluate(scope, key)), collected(scope.run(scope, [value]))]),
      );
    case "block":
      return { kind: "script", block: node.block, source: scope.source };
    case "type":
      return table([], `type ${node.name}`);
    case "cast":
      return cast(scope, node.type, evaluate(scope, node.operand));
    case "unary":
      return unary(scope, node.operator, node.operand);
    case "binary": {
      const left = evaluate(scope, node.left);
      const decisive = { "-and": false, "-or": true }[node.operator];
      if (decisive !== undefined && truthOf(left) === decisive) return decisive;
      return withinBudget(scope, applyOperator(scope, node.operator, left, evaluate(scope, node.right)));
    }
    case "choice": {
      const way = (one: Expression) => (inner: Scope) => listOf(evaluate(inner, one));
      return collected(branch(scope, truthOf(evaluate(scope, node.test)), way(node.yes), way(node.no)));
    }
    case "member": {
      const [target, name] = [evaluate(scope, node.target), textOf(evaluate(scope, node.name))];
      const args = node.args?.map((arg) => evaluate(scope, arg));
      const type = is(target, "table") ? target.type?.match(/^type (.*)/)?.[1] : undefined;
      if (type) return callStatic(scope, type, name.toLowerCase(), args);
      return args ? withinBudget(scope, callMethod(scope, target, name, args)) : propertyOf(scope, target, name);
    }
    case "index":
      return indexed(evaluate(scope, node.target), evaluate(scope, node.index));
  }
}
