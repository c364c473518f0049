import type { Script, Word, WordPart } from "unbash";
import { expandBraces } from "../../syntax/shell/braces.ts";
import { parseShell } from "../../syntax/shell/parse.ts";
import { escapeWildcards, hasWildcard } from "../../syntax/shell/patterns.ts";
import { type Context, lookUp, PastLimit, spend, subshell } from "../context.ts";
import { read } from "../files.ts";
import { bounded, type Flow, SILENT, unknownFlow } from "../flow.ts";
import { hole, isKnown } from "../unknown.ts";
import { glob } from "./glob.ts";
import { runNode } from "./nodes.ts";
import { arithmetic, parameter, simpleParameter } from "./parameters.ts";

type Expandable = Pick<Word, "text" | "value" | "parts">;

/** `quoted` text is taken as it is; `bare` may be a pattern; an unquoted `expansion` is also split at blanks. */
type Piece = { readonly text: string; readonly as: "quoted" | "bare" | "expansion" } | { readonly as: "break" };

export function substitute(context: Context, script: Script | undefined): Flow {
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
      return spread(simpleParameter(context, part.text.slice(1)), quoted, part.text === "$*");
    case "ParameterExpansion":
      return spread(parameter(context, part), quoted, part.parameter === "*" || part.index?.text === "*");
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
    // What `logs/$n-*` matches is as unknown as `$n`.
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
