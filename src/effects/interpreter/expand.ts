import type { ArithmeticExpression, ParameterExpansionPart, ParameterOperation, Script, Word, WordPart } from "unbash";
import { expandBraces } from "../../syntax/shell/braces.ts";
import { parseShell } from "../../syntax/shell/parse.ts";
import { escapeWildcards, hasWildcard, wildcard } from "../../syntax/shell/patterns.ts";
import { assign, type Context, lookUp, PastLimit, spend, subshell } from "../context.ts";
import { kindOf, read } from "../files.ts";
import { bounded, type Flow, SILENT, unknownFlow } from "../flow.ts";
import { runNode } from "../follow.ts";
import { originsOfVariable } from "../secrets.ts";
import { hole, isKnown, unsetHole, withoutUnset } from "../unknown.ts";
import { glob } from "./glob.ts";

type Expandable = Pick<Word, "text" | "value" | "parts">;

/** `quoted` text is taken as it is; `bare` may be a pattern; an unquoted `expansion` is also split at blanks. */
type Piece = { readonly text: string; readonly as: "quoted" | "bare" | "expansion" } | { readonly as: "break" };

function substitute(context: Context, script: Script | undefined): Flow {
  if (!script) return SILENT;
  const inner = { ...subshell(context), source: script.source ? { text: script.source } : context.source };
  const only = script.commands.length === 1 ? script.commands[0]?.command : undefined;
  const input = only?.type === "Command" && !only.name ? only.redirects[0] : undefined;
  if (input?.type === "Redirect" && input.operator === "<" && input.target)
    return read(context, expandText(inner, input.target));
  return runNode(inner, script);
}

function spread(values: readonly string[], quoted: boolean, joins: boolean): Piece[] {
  const as = quoted ? "quoted" : "expansion";
  if (joins) return [{ text: values.join(" "), as }];
  return values.flatMap((text, i): Piece[] => (i === 0 ? [{ text, as }] : [{ as: "break" }, { text, as }]));
}

/** zsh takes the value of a variable as it is, though an empty one still makes no word. */
function spreadVariable(context: Context, values: readonly string[], quoted: boolean, joins: boolean): Piece[] {
  const { settings } = context.shell;
  if (quoted || joins || !settings.includes("zsh")) return spread(values, quoted, joins);
  const isWhole = (value: string): boolean =>
    settings.includes("nosplit") || (value.includes(" ") && kindOf(context, value) !== undefined);
  return spread(values.filter(Boolean), values.every(isWhole), false);
}

function piecesOf(context: Context, part: WordPart, quoted: boolean): Piece[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [{ text: part.value, as: "quoted" }];
    case "DoubleQuoted":
    case "LocaleString":
      if (part.parts.length === 0) return [{ text: "", as: "quoted" }];
      return part.parts.flatMap((child) => piecesOf(context, child, true));
    case "SimpleExpansion":
      return spreadVariable(context, simpleParameter(context, part.text.slice(1)), quoted, part.text === "$*");
    case "ParameterExpansion":
      return spreadVariable(
        context,
        parameter(context, part),
        quoted,
        part.parameter === "*" || part.index?.text === "*",
      );
    case "CommandExpansion": {
      const output = substitute(context, part.script);
      for (const origin of output.origins) context.carried.push(origin);
      const text = output.text().trimEnd();
      return spread(
        [/^\S+$/.test(text) && !isKnown(text.charAt(0)) && !/[ -~]/.test(text) ? hole(part.text) : text],
        quoted,
        true,
      );
    }
    case "ArithmeticExpansion": {
      const value = arithmetic(context, part.expression);
      return [{ text: Number.isNaN(value) ? hole(part.text) : String(value), as: "quoted" }];
    }
    case "ProcessSubstitution": {
      const stdin = part.operator === ">" ? unknownFlow("input", context.stdin.origins) : context.stdin;
      const content = substitute({ ...context, stdin }, part.script);
      if (part.operator === ">") return [{ text: "/dev/stdout", as: "quoted" }];
      const path = `/dev/fd/${63 + context.world.steps}${part.pos}`;
      context.world.disk.pipes.set(path, content);
      return [{ text: path, as: "quoted" }];
    }
    default:
      return [{ text: part.text, as: "bare" }];
  }
}

function wordPieces(context: Context, word: Expandable, tildes = true): Piece[] {
  const pieces: Piece[] = word.parts?.flatMap((part) => piecesOf(context, part, false)) ?? [
    { text: word.value, as: "quoted" },
  ];
  const [first] = pieces;
  const tilde = tildes ? word.text.match(/^(\w+=)?~([\w+-]*)(?=\/|$)/) : null;
  if (tilde && first && first.as !== "break") {
    const [start, name = "", user] = tilde;
    const variable = user === "+" ? "PWD" : user === "-" ? "OLDPWD" : "HOME";
    const mine = variable !== "HOME" || !user || user === context.world.host.env.USER;
    const home = mine ? (lookUp(context, variable)?.values[0] ?? "/~") : user === "root" ? "/root" : `/home/${user}`;
    pieces[0] = { ...first, text: name + home + first.text.slice(start.length) };
  }
  for (const piece of pieces) spend(context.world, 0, piece.as === "break" ? 1 : piece.text.length >> 6);
  return pieces;
}

/** One string, neither split nor matched against files: the value of an assignment, a here-document. */
export function expandText(context: Context, word: Expandable, tildes = true): string {
  const pieces = wordPieces(context, word, tildes);
  return bounded(pieces.map((piece) => (piece.as === "break" ? " " : piece.text)).join(""));
}

export function expandPattern(context: Context, word: Word): string {
  if (!word.parts) return word.text;
  const pieces = wordPieces(context, word).filter((piece) => piece.as !== "break");
  return pieces
    .map(({ text, as }, i) => (as === "quoted" && word.parts?.[i]?.text !== text ? escapeWildcards(text) : text))
    .join("");
}

function fields(context: Context, word: Expandable): string[] {
  const found: string[] = [];
  let field: { text: string; pattern: string } | undefined;
  const add = (text: string, pattern: string): void => {
    field = { text: (field?.text ?? "") + text, pattern: (field?.pattern ?? "") + pattern };
  };
  const end = (): void => {
    if (!field) return;
    const isPattern = hasWildcard(field.pattern);
    const matches = isPattern ? glob(context, field.pattern) : [];
    for (const match of matches) found.push(match);
    // If `$n` is unknown, we cannot list the matches of `logs/$n-*`, so its wildcards become unknown text too.
    if (isPattern && !isKnown(field.text) && isKnown(field.text.charAt(0)))
      found.push(field.text.replace(/[*?]/g, hole));
    else if (matches.length === 0 && !(isPattern && context.shell.settings.includes("nullglob")))
      found.push(field.text);
    field = undefined;
  };
  const separators = context.shell.variables.get("IFS")?.values[0] ?? " \t\n";
  for (const piece of wordPieces(context, word)) {
    if (piece.as === "break") end();
    else if (piece.as !== "expansion") add(piece.text, piece.as === "bare" ? piece.text : escapeWildcards(piece.text));
    else {
      for (const [i, text] of splitAt(piece.text, separators).entries()) {
        if (i > 0) end();
        if (text) add(text, text);
      }
    }
  }
  end();
  spend(context.world, 0, found.length);
  return found;
}

export const splitAt = (text: string, separators: string): string[] =>
  text.split(new RegExp(`[${separators.replace(/[\\\]^-]/g, "\\$&")}]+`));

/** The arguments that a word becomes. */
export function expandWord(context: Context, word: Word): string[] {
  if (!word.parts) return word.text.includes("~") ? [expandText(context, word)] : [word.value];
  if (!word.parts.some((part) => part.type === "BraceExpansion")) return fields(context, word);
  const texts = expandBraces(word.text, hole("a number"));
  if (!texts) throw new PastLimit("braces that make more than 1,024 words");
  const text = `: ${texts.join(" ")}`;
  const command = parseShell(text).script.commands[0]?.command;
  const words = command?.type === "Command" ? command.args.filter((arg) => arg.type === "Word") : [];
  return words.flatMap((each) => fields({ ...context, source: { text } }, each));
}

const MAX_TRIMMED = 500;

/** Undefined for a variable that is not set. */
function valuesOf(context: Context, name: string): readonly string[] | undefined {
  const { args } = context.shell;
  if (name === "@" || name === "*") return args.slice(1);
  if (name === "#") return [String(args.length - 1)];
  if (name === "BASH_SOURCE") return [context.source.place?.(0).script ?? args[0] ?? ""];
  if (/^\d+$/.test(name))
    return args[Number(name)] === undefined ? undefined : args.slice(Number(name), Number(name) + 1);
  // Scripts use these only to make a name unique, so any number will do.
  if (name === "$" || name === "RANDOM") return ["12345"];
  if (/^([?!_-]|SECONDS|LINENO|E?UID|OSTYPE|PIPESTATUS|BASH_\w+)$/.test(name)) return [hole(`$${name}`)];
  for (const origin of originsOfVariable(context, name))
    if (!context.carried.includes(origin)) context.carried.push(origin);
  return lookUp(context, name)?.values;
}

const orUnset = (name: string, values: readonly string[] | undefined): readonly string[] =>
  values ?? [/^\d/.test(name) ? "" : unsetHole(`$${name}`)];

function simpleParameter(context: Context, name: string): readonly string[] {
  const values = orUnset(name, valuesOf(context, name));
  return name === "@" || name === "*" || context.shell.settings.includes("zsh") ? values : values.slice(0, 1);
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

/** zsh counts from 1, takes a range as `2,-1`, and gives a whole array for its bare name. */
function zshElements(values: readonly string[], index: string | undefined): readonly string[] {
  const [from = 1, to = index === undefined ? -1 : from] = index?.split(",").map(Number) ?? [];
  return values.slice(from > 0 ? from - 1 : from, to < 0 ? values.length + to + 1 : Math.max(to, 1));
}

function parameter(context: Context, part: ParameterExpansionPart): readonly string[] {
  const { operation, prefix, parameter: name } = part;
  const index = part.index ? expandText(context, part.index) : name === "@" || name === "*" ? "@" : "0";
  const many = index === "@" || index === "*";
  // `${#x}` and `${x:+word}` do not reveal the value.
  const hides = prefix === "#" || (operation?.type === "Default" && operation.operator.endsWith("+"));
  const target = prefix === "!" ? (valuesOf(context, name)?.[0] ?? "") : name;
  const all = valuesOf(hides ? { ...context, carried: [] } : context, target);
  const isZshIndex = context.shell.settings.includes("zsh") && /^-?\d+(,-?\d+)?$/.test(index);
  const chosen = (list: readonly string[]): readonly string[] =>
    isZshIndex ? zshElements(list, part.index && index) : [list.at(Number(index)) ?? ""];
  const values = many ? (all ?? []) : all && chosen(all);
  if (!many && !isZshIndex && !/^-?\d+$/.test(index)) return [hole(part.text)];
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
