import type { TestExpression } from "unbash";
import { posixRegex, wildcard } from "../../syntax/shell/patterns.ts";
import { absolute, type Context } from "../context.ts";
import { isKnown, withoutUnset } from "../unknown.ts";
import { expandPattern, expandText } from "./expand.ts";

/** Undefined where it cannot be known. */
export type Truth = boolean | undefined;

export const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);
export const both = (a: Truth, b: Truth): Truth => (a === false || b === false ? false : a && b);
export const either = (a: Truth, b: Truth): Truth => not(both(not(a), not(b)));

export function matchesPattern(text: string, pattern: string): Truth {
  if (pattern === "*") return true;
  const [subject, shape] = [withoutUnset(text), withoutUnset(pattern)];
  return isKnown(subject + shape) && subject.length * shape.length < 1e6 ? wildcard(shape)(subject) : undefined;
}

function unary(context: Context, operator: string, operand: string): Truth {
  if (operator === "-z") return not(unary(context, "-n", operand));
  if (operator === "-n") return isKnown(withoutUnset(operand)) ? withoutUnset(operand) !== "" : undefined;
  const path = absolute(context, operand);
  if (!/^-[efdrsxw]$/.test(operator) || !isKnown(path)) return undefined;
  const kind = operand ? context.world.disk.kind(path) : undefined;
  if (context.world.disk.unsure) return undefined;
  if (!kind || operator === "-e") return kind !== undefined;
  return operator === "-d" ? kind === "folder" : operator === "-f" ? kind === "file" : undefined;
}

function binary(left: string, operator: string, right: string): Truth {
  const [a, b] = [withoutUnset(left), withoutUnset(right)];
  if (!isKnown(a + b)) return undefined;
  if (operator === "=~") return a.length < 200 ? posixRegex(b, "extended")?.test(a) : undefined;
  const order = Number(a) - Number(b);
  const answers: Record<string, boolean> = { "=": a === b, "==": a === b, "!=": a !== b };
  const numeric = {
    "-eq": order === 0,
    "-ne": order !== 0,
    "-lt": order < 0,
    "-le": order <= 0,
    "-gt": order > 0,
    "-ge": order >= 0,
  };
  return new Map(Object.entries(Number.isNaN(order) ? answers : { ...answers, ...numeric })).get(operator);
}

/** The arguments of `test` or `[`. */
export function testWords(context: Context, words: readonly string[]): Truth {
  const [first = "", second = "", third = ""] = words;
  if (words.length > 4) return undefined;
  if (first === "!" && words.length > 1) return not(testWords(context, words.slice(1)));
  if (words.length <= 1) return unary(context, "-n", first);
  return words.length === 2 ? unary(context, first, second) : binary(first, second, third);
}

/** `[[ … ]]` */
export function testExpression(context: Context, node: TestExpression): Truth {
  switch (node.type) {
    case "TestUnary":
      return unary(context, node.operator, expandText(context, node.operand));
    case "TestBinary": {
      const left = expandText(context, node.left);
      if (!/^[!=]?=$/.test(node.operator)) return binary(left, node.operator, expandText(context, node.right));
      const matches = matchesPattern(left, expandPattern(context, node.right));
      return node.operator === "!=" ? not(matches) : matches;
    }
    case "TestLogical":
      return node.operands
        .map((operand) => testExpression(context, operand))
        .reduce(node.operator === "&&" ? both : either);
    case "TestNot": {
      const truth = testExpression(context, node.operand);
      return node.negations.length % 2 ? not(truth) : truth;
    }
    case "TestGroup":
      return testExpression(context, node.expression);
  }
}
