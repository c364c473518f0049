import { both, either, not } from "../interpreter/conditions.ts";
import { fillHoles, isKnown } from "../unknown.ts";
import { nameMatcher } from "../windows-shells.ts";
import type { Scope } from "./scope.ts";
import {
  derived,
  fromNumber,
  fromTruth,
  is,
  isUnknown,
  listOf,
  numberOf,
  type Table,
  table,
  textOf,
  truthOf,
  UNKNOWN,
  unknownFrom,
  type Value,
} from "./values.ts";

const MAX_RANGE = 10_000;

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

// Paths have their inner form here, while a script for Windows looks for backslashes and drive letters in them.
const isPath = (value: Value): boolean =>
  is(value, "item") || (typeof value === "string" && /^\/[^\n/][^\n]*$/.test(value));
export const inPathFormOf = (subject: Value, text: string): string =>
  isPath(subject) ? text.replaceAll("\\", "/").replace(/^[a-z]:\//i, (drive) => `/${drive.toUpperCase()}`) : text;
const patternIn = (subject: Value, pattern: string): string =>
  isPath(subject) ? pattern.replaceAll("\\\\", "\\/") : pattern;

/** A .NET pattern. Undefined where it is not known, cannot be translated, or could take long to match. */
export function regexOf(pattern: string, flags: string): RegExp | undefined {
  const [, inline = "", source = ""] = pattern.match(/^(?:\(\?([ims]+)\))?(.*)$/s) ?? [];
  const bare = source.replace(/\\.|\[[^\]]*\]/g, "x");
  const isSlow = /[*+}|][^(]*\)[*+{]/.test(bare) || bare.split("|").some((one) => one.split(/\.[*+]/).length > 4);
  if (!isKnown(source) || isSlow || source.length > 2000 || /\\[AzZGpP]/.test(source)) return undefined;
  try {
    return new RegExp(source, [...new Set(flags + inline)].join(""));
  } catch {
    return undefined;
  }
}

/** The groups of a match, by number and by name, as in `$Matches`. */
const groupsOf = (found: RegExpMatchArray, subject: Value): Table =>
  table(
    [...found.entries(), ...Object.entries(found.groups ?? {})].map(([key, text]) => [
      String(key),
      derived(text ?? "", subject),
    ]),
  );

function matches(scope: Scope, left: Value, pattern: string, flags: string): boolean | undefined {
  const [text, regex] = [textOf(left), regexOf(pattern, flags)];
  const found = regex && !isUnknown(left) ? text.match(regex) : null;
  const isSure = found !== null || (regex !== undefined && isKnown(text));
  // A pattern can stop inside the unknown part of a text, so its groups are then not known either.
  const isCut =
    found !== null &&
    !isKnown(text) &&
    isKnown(found[0]) &&
    /[*+]\)?$/.test(pattern) &&
    !text.startsWith(`${found[0]}=`);
  if (found || !isSure) scope.locals.set("matches", found && !isCut ? groupsOf(found, left) : unknownFrom(left));
  return isSure ? found !== null : undefined;
}

/** Below zero if `left` comes first. NaN where it is not known. */
export function order(left: Value, right: Value, fold = true): number {
  if ([left, right].some((one) => is(one, "table") && truthOf(one) === undefined)) return Number.NaN;
  if (left === null || right === null)
    return isUnknown(left) || isUnknown(right) ? Number.NaN : Number(right === null) - Number(left === null);
  if (typeof left === "boolean") return Number(left) - Number(truthOf(right));
  if (typeof left === "number") return left - numberOf(right);
  const [one = "", other = ""] = [left, right].map((value) => (fold ? textOf(value).toLowerCase() : textOf(value)));
  if (isKnown(one + other)) return one === other ? 0 : one < other ? -1 : 1;
  return other === "" && fillHoles(one, "") !== "" ? 1 : Number.NaN;
}

const ORDERS: Readonly<Record<string, readonly number[]>> = {
  eq: [0],
  ne: [-1, 1],
  lt: [-1],
  le: [-1, 0],
  gt: [1],
  ge: [0, 1],
};

function compare(scope: Scope, name: string, left: Value, right: Value, fold: boolean): boolean | undefined {
  if (name.startsWith("not")) return not(compare(scope, name.slice(3), left, right, fold));
  if (name === "in") return compare(scope, "contains", right, left, fold);
  if (name === "contains")
    return listOf(left).reduce<boolean | undefined>(
      (any, one) => either(any, compare(scope, "eq", one, right, fold)),
      false,
    );
  if (name === "match") {
    const pattern = patternIn(left, textOf(right));
    return matches(scope, left, pattern, fold ? "i" : "");
  }
  if (name === "like") {
    const pattern = inPathFormOf(left, textOf(right));
    const fits = isKnown(pattern) && !isUnknown(left) && nameMatcher(pattern)(textOf(left));
    return fits || (isKnown(pattern + textOf(left)) ? false : undefined);
  }
  const sign = Math.sign(order(left, typeof right === "string" ? inPathFormOf(left, right) : right, fold));
  return Number.isNaN(sign) ? undefined : ORDERS[name]?.includes(sign);
}

export function replaced(subject: Value, regex: RegExp | undefined, replacement: Value | undefined): Value {
  if (!regex || is(replacement, "script") || isUnknown(subject)) return unknownFrom(subject, replacement);
  const template = textOf(replacement).replace(/\$0|\$\{(\d+)\}|\$\{(\w+)\}/g, (_, number, name) =>
    name ? `$<${name}>` : number > 0 ? `$${number.padStart(2, "0")}` : "$&",
  );
  return derived(textOf(subject).replace(regex, template), subject, replacement);
}

/** At most `limit` parts, of which the last holds the rest. */
export function split(subject: Value, regex: RegExp | undefined, limit = 0): Value[] {
  if (!regex || isUnknown(subject)) return [unknownFrom(subject)];
  const [text, parts] = [textOf(subject), [] as string[]];
  let from = 0;
  for (const found of text.matchAll(regex)) {
    if (parts.length === limit - 1) break;
    parts.push(text.slice(from, found.index));
    from = found.index + found[0].length;
  }
  return [...parts, text.slice(from)].map((part) => derived(part, subject));
}

export function formatted(template: Value, values: readonly Value[]): Value {
  const text = textOf(template).replace(
    /([{}])\1|\{(\d+)(?:,(-?\d{1,3}))?(?::([^}]*))?\}/g,
    (_, brace, at, width = 0, form) => {
      if (brace) return brace;
      const digits = form === undefined ? 0 : /^0+$/.test(form) ? form.length : Number(form.match(/^d(\d\d?)$/i)?.[1]);
      const plain = Number.isNaN(digits) ? UNKNOWN : textOf(values[at]).padStart(digits, "0");
      return width < 0 ? plain.padEnd(-width) : plain.padStart(width);
    },
  );
  return derived(text, template, [...values]);
}

export const joinedBy = (values: Value, separator: string): Value =>
  derived(listOf(values).map(textOf).join(separator), values);

function add(left: Value, right: Value): Value {
  if (left === null) return right;
  if (Array.isArray(left) || is(left, "item")) return [...listOf(left), ...listOf(right)];
  if (is(left, "table") && is(right, "table")) return { ...left, fields: new Map([...left.fields, ...right.fields]) };
  if (typeof left === "number") return fromNumber(left + numberOf(right));
  return derived(textOf(left) + textOf(right), left, right);
}

const ARITHMETIC: Readonly<Record<string, (left: number, right: number) => number>> = {
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
};

function range(from: number, to: number): Value {
  const length = Math.abs(to - from) + 1;
  return length <= MAX_RANGE ? Array.from({ length }, (_, at) => from + (to < from ? -at : at)) : UNKNOWN;
}

export function applyOperator(scope: Scope, operator: string, left: Value, right: Value): Value {
  const [, letter, name = operator] = operator.match(/^-(?:([ci])(?!n$|ontains|s$|snot))?([a-z]+)$/) ?? [];
  const flags = letter === "c" ? "g" : "gi";
  const [first, second] = listOf(right);
  if (/^(eq|ne|[gl][te]|(not)?(like|match|contains|in))$/.test(name)) {
    const test = (one: Value): boolean | undefined => compare(scope, name, one, right, letter !== "c");
    if (!Array.isArray(left) || /contains|in$/.test(name)) return fromTruth(test(left));
    const answers = left.map(test);
    const sure = left.filter((_, at) => answers[at]);
    const doubtful = left.filter((_, at) => answers[at] === undefined);
    return sure.length === 0 && doubtful.length > 0
      ? unknownFrom(doubtful)
      : left.filter((_, at) => answers[at] !== false);
  }
  switch (name) {
    case "and":
    case "or":
      return fromTruth((name === "and" ? both : either)(truthOf(left), truthOf(right)));
    case "replace": {
      const regex = regexOf(patternIn(left, textOf(first)), flags);
      return Array.isArray(left) ? left.map((one) => replaced(one, regex, second)) : replaced(left, regex, second);
    }
    case "split":
      return listOf(left).flatMap((one) => split(one, regexOf(patternIn(one, textOf(first)), flags), numberOf(second)));
    case "join":
      return joinedBy(left, textOf(right));
    case "f":
      return formatted(left, listOf(right));
    case "as":
      return left;
    case "??":
      return left ?? right;
    case "+":
      return add(left, right);
    case "..":
      return range(numberOf(left), numberOf(right));
    default:
      return fromNumber(ARITHMETIC[name]?.(numberOf(left), numberOf(right)) ?? Number.NaN);
  }
}
