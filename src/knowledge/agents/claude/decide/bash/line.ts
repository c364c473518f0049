import { type Command, forEachChild, type Redirection, type SyntaxNode, type Word, type WordPart } from "unbash";
import { homeOf } from "../../../../../host/home.ts";
import { parseShell } from "../../../../../syntax/shell/parse.ts";
import type { Session } from "../../../session.ts";
import { isOlderClient } from "../../versions.ts";
import { whyNotPlain } from "./plain.ts";

/** A word as the client sees it: unquoted, with the variables that it knows filled in. */
export interface Argument {
  readonly value: string;
  readonly text: string;
  readonly hasGlob: boolean;
}

/** One simple command. */
export interface Part {
  readonly words: readonly Argument[];
  /** Before the program, as written. */
  readonly assignments: readonly string[];
  readonly reads: readonly Argument[];
  readonly writes: readonly Argument[];
  /** It follows the keyword `time`. */
  readonly isTimed?: boolean;
  /** In a subshell or a pipeline, where a `cd` does not last. */
  readonly isIsolated: boolean;
  /** The `cat` of `"$(cat <<'EOF' … )"`, which the client treats as plain text. */
  readonly isQuotedText?: boolean;
}

/** A command line as the client analyses it, which is less than the shell does with it. */
export interface Line {
  readonly text: string;
  readonly parts: readonly Part[];
  /** The syntax that the client cannot analyse. It then applies only deny and ask patterns, and checks no path. */
  readonly opaque?: string;
  /** The only such syntax is `$NAME` or `$(…)` in arguments, so the client still knows which programs run. */
  readonly knowsPrograms?: boolean;
  /** The syntax that keeps any pattern from allowing the line. Its commands and paths are still checked. */
  readonly unsafe?: string;
  /** The syntax that makes every command of the line need a rule, even a read-only one. */
  readonly notPlain?: string;
  readonly inBackground: boolean;
  readonly isPipeline: boolean;
}

interface Reading {
  readonly parts: Part[];
  readonly isOlder: boolean;
  readonly home?: string;
  readonly cwd?: string;
  readonly variables?: Map<string, string>;
  opaque?: string;
  /** The first `$NAME` or `$(…)` whose value is not known. */
  expansion?: string;
  unsafe?: string;
  /** The nodes around the one being read. */
  readonly within: SyntaxNode[];
  isTimed?: boolean;
  inBackground: boolean;
}

const OPAQUE_NODES: Partial<Record<SyntaxNode["type"], string>> = {
  BraceGroup: "a group in braces",
  Function: "a function",
  Case: "a `case`",
  Select: "a `select`",
  ArithmeticFor: "a counting loop",
  ArithmeticCommand: "arithmetic",
  Redirected: "a redirected block",
  ProcessSubstitution: "a process substitution",
  BraceExpansion: "a brace expansion",
  AnsiCQuoted: "text with escape codes",
  ExtendedGlob: "an extended glob",
};
const QUOTED_HERE_TEXT = /^\$\(\s*cat\s+<<-?\s*(['"\\])/;
const MAX_ANALYSED_CHARACTERS = 10_000;
const ISOLATING = ["Subshell", "Pipeline", "CommandExpansion"];
const BRANCHING = ["If", "For", "While"];
const DECLARES = ["export", "declare", "local", "readonly", "typeset"];

function variableValue(reading: Reading, part: WordPart, inQuotes: boolean): string {
  const name = /^\$(\w+)$/.exec(part.text)?.[1] ?? "";
  const assigned = reading.variables?.get(name);
  const knowsFolder = inQuotes || !reading.isOlder;
  const value = assigned ?? (name === "HOME" ? reading.home : name === "PWD" && knowsFolder ? reading.cwd : undefined);
  if (name === "PWD" && !inQuotes) reading.unsafe ??= "the variable $PWD";
  if (assigned !== undefined) reading.unsafe ??= "a variable that it sets itself";
  if (value !== undefined && (inQuotes || !/[\s*?[]/.test(value))) return value;
  const isPlain = name !== "" && !reading.within.some(({ type }) => type === "For");
  reading[isPlain ? "expansion" : "opaque"] ??= `the variable ${part.text}`;
  return part.text;
}

function partValue(reading: Reading, part: WordPart, quotes?: readonly WordPart[]): string {
  if (part.type === "DoubleQuoted" || part.type === "LocaleString")
    return part.parts.map((inner) => partValue(reading, inner, part.parts)).join("");
  if (part.type === "Literal" || part.type === "SingleQuoted") return part.value;
  if (part.type === "CommandExpansion" && !(quotes && (quotes.length > 1 || QUOTED_HERE_TEXT.test(part.text))))
    reading.expansion ??= "a command substitution";
  visit(reading, part);
  const isVariable = part.type === "SimpleExpansion" || part.type === "ParameterExpansion";
  return isVariable ? variableValue(reading, part, quotes !== undefined) : part.text;
}

function argument(reading: Reading, word: Word): Argument {
  if (/^[^'"]*\\[ \t]/.test(word.text)) reading.opaque ??= "an escaped space";
  if (/\n[ \t]*#/.test(word.text) && !word.text.includes("<<")) reading.unsafe ??= "a comment inside an argument";
  if (/^=[a-z]/i.test(word.text)) reading.opaque ??= "a word that starts with `=`";
  if (/^~[^/]/.test(word.text)) reading.unsafe ??= "another user's home folder";
  const value = word.parts?.map((part) => partValue(reading, part)).join("") ?? word.value;
  return { value, text: word.text, hasGlob: word.parts?.some(({ type }) => type === "Glob") ?? false };
}

function redirections(reading: Reading, all: readonly Redirection[]): Pick<Part, "reads" | "writes"> {
  const [reads, writes]: [Argument[], Argument[]] = [[], []];
  for (const redirect of all) {
    if (redirect.type === "HereDoc") {
      if (!redirect.delimiter?.quoted) reading.opaque ??= "a here-document whose delimiter has no quotes";
      visit(reading, redirect.body);
    } else if (redirect.target) {
      const target = argument(reading, redirect.target);
      const isDescriptor = redirect.operator.endsWith("&") && /^(\d+|-)$/.test(target.value);
      if (redirect.type === "HereString" || isDescriptor || target.value === "/dev/null") continue;
      (redirect.operator === "<" ? reads : writes).push(target);
    }
  }
  return { reads, writes };
}

/** Whether a command surely runs, in the line's own shell. */
const isCertain = (within: readonly SyntaxNode[], command: Command): boolean =>
  within.every((node) =>
    node.type === "AndOr" ? node.commands[0] === command : ![...ISOLATING, ...BRANCHING].includes(node.type),
  );

function readCommand(reading: Reading, command: Command): void {
  const { name, prefix, args, redirects } = command;
  const keepsVariables = !name || DECLARES.includes(name.value);
  const toArgument = (node: Command["args"][number]): Argument => {
    if (node.type === "Word") return argument(reading, node);
    if (node.value.type !== "Word") {
      reading.opaque ??= "an array";
      visit(reading, node.value);
      return { value: node.text, text: node.text, hasGlob: false };
    }
    // A variable may take a command's output. It is then unknown, and the line is still analysed.
    const [output] = node.value.parts?.length === 1 && keepsVariables ? node.value.parts : [];
    const isOutput = output?.type === "CommandExpansion";
    if (isOutput) visit(reading, output);
    const value = isOutput ? node.value.text : argument(reading, node.value).value;
    if (keepsVariables) reading.variables?.delete(node.name);
    if (keepsVariables && !isOutput && isCertain(reading.within, command)) reading.variables?.set(node.name, value);
    return { value: `${node.name}=${value}`, text: node.text, hasGlob: false };
  };
  const assignments = prefix.flatMap((node) => (node.type === "Assignment" ? toArgument(node).text : []));
  const all = (name ? [name, ...args] : args).map((node) => ({ pos: node.pos, word: toArgument(node) }));
  // The client gives up on words after a redirection. An older one does not even try its deny patterns on them.
  const cut = redirects.find(({ pos, type }) => type === "Redirect" && pos > (name?.pos ?? 0))?.pos ?? Infinity;
  const words = all.filter(({ pos }) => pos < cut).map(({ word }) => word);
  if (words.length < all.length) reading.opaque ??= "words after a redirection";
  if (!reading.isOlder) words.push(...all.slice(words.length).map(({ word }) => word));
  if (name?.value === "read" || name?.value === "unset")
    for (const { value } of words) reading.variables?.delete(value);
  const isIsolated = reading.within.some(({ type }) => ISOLATING.includes(type));
  const expansion = reading.within.findLast((node) => node.type === "CommandExpansion");
  const isQuotedText = expansion !== undefined && words.length === 1 && QUOTED_HERE_TEXT.test(expansion.text);
  const { isTimed } = reading;
  reading.parts.push({ words, assignments, isIsolated, isQuotedText, isTimed, ...redirections(reading, redirects) });
  reading.isTimed = false;
}

function visit(reading: Reading, node: SyntaxNode): void {
  reading.opaque ??= OPAQUE_NODES[node.type];
  if (node.type === "Subshell") reading.unsafe ??= "a subshell";
  if (node.type === "Statement" && node.background) reading.inBackground = true;
  if (node.type === "Time") reading.isTimed = true;
  if (node.type === "For") reading.variables?.delete(node.name.value);
  if (node.type === "Coproc") reading.opaque ??= "a coprocess";
  else if (node.type === "Command") readCommand(reading, node);
  else if (node.type === "Word") argument(reading, node);
  else {
    reading.within.push(node);
    forEachChild(node, (child) => visit(reading, child));
    reading.within.pop();
  }
}

/** An older client takes a long line for one command. */
function unparsed(text: string): Line {
  const words = [{ value: text, text, hasGlob: false }];
  const parts = [{ words, assignments: [], reads: [], writes: [], isIsolated: false }];
  return { text, parts, opaque: "too much text", inBackground: false, isPipeline: false };
}

const expandsOnlyArguments = ({ words, assignments, reads, writes }: Part): boolean =>
  assignments.length === 0 && ![...words.slice(0, 1), ...reads, ...writes].some(({ text }) => /[$`]/.test(text));

export function readLine(text: string, session: Session): Line {
  const { host, cwd } = session;
  const [isLong, isOlder] = [text.length > MAX_ANALYSED_CHARACTERS, isOlderClient(session)];
  if (isLong && isOlder) return unparsed(text);
  const { script, errors, pastLimit } = parseShell(text);
  const read = (known: Pick<Reading, "home" | "cwd" | "variables">): Reading => {
    const reading: Reading = { ...known, isOlder, parts: [], within: [], inBackground: false };
    visit(reading, script);
    return reading;
  };
  const reading = read({ home: homeOf(host), cwd, variables: new Map() });
  const isOnlyOpenQuote = (): boolean =>
    reading.parts.length === 1 && ["'", '"'].some((quote) => parseShell(`${text} ${quote}`).errors.length === 0);
  if (pastLimit) reading.opaque = "too much nesting";
  if (isLong) reading.opaque = "too much text";
  if (errors.length > 0 && !isOnlyOpenQuote()) reading.opaque ??= "a syntax error";
  const { unsafe, inBackground } = reading;
  const opaque = reading.opaque ?? reading.expansion;
  const knowsPrograms = !reading.opaque && reading.parts.every(expandsOnlyArguments);
  const isPipeline = script.commands.length === 1 && script.commands[0]?.command.type === "Pipeline";
  // Once it has given up, the client fills in no variable.
  return {
    text,
    parts: opaque ? read({}).parts : reading.parts,
    opaque,
    knowsPrograms,
    unsafe,
    notPlain: isOlder || opaque ? undefined : whyNotPlain(text),
    inBackground,
    isPipeline,
  };
}
