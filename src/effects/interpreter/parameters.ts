import type { ArithmeticExpression, ParameterExpansionPart, ParameterOperation } from "unbash";
import { wildcard } from "../../syntax/shell/patterns.ts";
import { assign, type Context, lookUp } from "../context.ts";
import { hole, isKnown, unsetHole, withoutUnset } from "../unknown.ts";
import { expandPattern, expandText, substitute } from "./expand.ts";

const MAX_TRIMMED = 500;

/** Undefined for a variable that is not set. */
function valuesOf(context: Context, name: string): readonly string[] | undefined {
  const { args } = context.shell;
  if (name === "@" || name === "*") return args.slice(1);
  if (name === "#") return [String(args.length - 1)];
  if (name === "BASH_SOURCE") return [context.source.place?.(0).script ?? args[0] ?? ""];
  if (/^\d+$/.test(name))
    return args[Number(name)] === undefined ? undefined : args.slice(Number(name), Number(name) + 1);
  // Any number will do where one only makes a name unique.
  if (name === "$" || name === "RANDOM") return ["12345"];
  if (/^([?!_-]|SECONDS|LINENO|E?UID|OSTYPE|PIPESTATUS|BASH_\w+)$/.test(name)) return [hole(`$${name}`)];
  const variable = lookUp(context, name);
  for (const origin of variable?.origins ?? []) if (!context.carried.includes(origin)) context.carried.push(origin);
  return variable?.values;
}

const orUnset = (name: string, values: readonly string[] | undefined): readonly string[] =>
  values ?? [/^\d/.test(name) ? "" : unsetHole(`$${name}`)];

export function simpleParameter(context: Context, name: string): readonly string[] {
  const values = orUnset(name, valuesOf(context, name));
  return name === "@" || name === "*" ? values : values.slice(0, 1);
}

function trimmed(value: string, operator: string, matches: (text: string) => boolean): string {
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 2 ? value.length - step : step;
    const cut = operator.startsWith("#") ? length : value.length - length;
    const [start, end] = [value.slice(0, cut), value.slice(cut)];
    if (matches(operator.startsWith("#") ? start : end)) return operator.startsWith("#") ? end : start;
  }
  return value;
}

function transformed(context: Context, value: string, operation: ParameterOperation): string | undefined {
  if (operation.type === "Remove") {
    const pattern = expandPattern(context, operation.operand);
    return isKnown(pattern) && pattern.length < 100 ? trimmed(value, operation.operator, wildcard(pattern)) : undefined;
  }
  if (operation.type === "Replace") {
    const [from, to] = [expandText(context, operation.pattern), expandText(context, operation.replacement)];
    if (/[*?[]/.test(from) || !from || to.length > MAX_TRIMMED) return undefined;
    if (operation.operator === "/%") return value.endsWith(from) ? value.slice(0, -from.length) + to : value;
    if (operation.operator === "/#") return value.startsWith(from) ? to + value.slice(from.length) : value;
    return operation.operator === "//" ? value.split(from).join(to) : value.replace(from, () => to);
  }
  if (operation.type === "CaseModification" && operation.operator.length === 2)
    return operation.operator === "^^" ? value.toUpperCase() : value.toLowerCase();
  return undefined;
}

export function parameter(context: Context, part: ParameterExpansionPart): readonly string[] {
  const { operation, prefix, parameter: name } = part;
  const index = part.index ? expandText(context, part.index) : name === "@" || name === "*" ? "@" : "0";
  const many = index === "@" || index === "*";
  // A length, or a word put in the value's place, tells nothing of the value.
  const hides = prefix === "#" || (operation?.type === "Default" && operation.operator.endsWith("+"));
  const target = prefix === "!" ? (valuesOf(context, name)?.[0] ?? "") : name;
  const all = valuesOf(hides ? { ...context, carried: [] } : context, target);
  const values = many ? (all ?? []) : all && [all.at(Number(index)) ?? ""];
  if (!many && !/^-?\d+$/.test(index)) return [hole(part.text)];
  if (prefix === "#") {
    const text = values?.join("") ?? "";
    return [isKnown(text) ? String(many ? values?.length : text.length) : hole(part.text)];
  }
  if (!operation) return orUnset(name, values);
  if (operation.type === "Default") {
    const empty = !values || (operation.operator.startsWith(":") && withoutUnset(values.join("")) === "");
    if (operation.operator.endsWith("+")) return [empty ? "" : expandText(context, operation.operand)];
    if (!empty || operation.operator.endsWith("?")) return orUnset(name, values);
    const fallback = [expandText(context, operation.operand)];
    if (operation.operator.endsWith("=")) assign(context, name, fallback);
    return fallback;
  }
  if (operation.type === "Slice") {
    const start = Number(expandText(context, operation.offset));
    const length = operation.length ? Number(expandText(context, operation.length)) : Infinity;
    const end = length < 0 ? length : start < 0 ? undefined : start + length;
    if (Number.isNaN(start + length) || !values) return [hole(part.text)];
    if (many) return (part.index ? values : context.shell.args).slice(start, end);
    return values.map((value) => (isKnown(value) ? value.slice(start, end) : hole(part.text)));
  }
  return orUnset(name, values).map(
    (value) =>
      (isKnown(value) && value.length < MAX_TRIMMED ? transformed(context, value, operation) : undefined) ??
      hole(part.text),
  );
}

const OPERATIONS: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

/** NaN where it is not known. A variable that the expression changes becomes unknown. */
export function arithmetic(context: Context, node: ArithmeticExpression | undefined): number {
  const forget = (target: ArithmeticExpression): void => {
    if (target.type === "ArithmeticWord") assign(context, target.value, [hole(`$${target.value}`)]);
  };
  switch (node?.type) {
    case "ArithmeticWord": {
      const named = node.value.match(/^\$?([a-zA-Z_]\w*)$|^\$([#\d])$/);
      if (named) return Number(simpleParameter(context, named[1] ?? named[2] ?? "")[0]);
      return Number(node.parts ? expandText(context, { ...node, text: node.value }) : node.value);
    }
    case "ArithmeticGroup":
      return arithmetic(context, node.expression);
    case "ArithmeticBinary": {
      const [left, right] = [arithmetic(context, node.left), arithmetic(context, node.right)];
      const operate = OPERATIONS[node.operator];
      if (!operate && node.operator.endsWith("=")) forget(node.left);
      return operate && !Number.isNaN(left + right) ? Number(operate(left, right)) : NaN;
    }
    case "ArithmeticUnary":
      arithmetic(context, node.operand);
      if (node.operator.length === 2) forget(node.operand);
      return NaN;
    case "ArithmeticTernary":
      for (const branch of [node.test, node.consequent, node.alternate]) arithmetic(context, branch);
      return NaN;
    case "ArithmeticCommandExpansion":
      return Number(substitute(context, node.script).text());
    default:
      return NaN;
  }
}
