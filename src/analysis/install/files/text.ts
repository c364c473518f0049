import { parseToml } from "../../../syntax/formats/toml.ts";
import {
  appended,
  insertedAfter,
  isMarkdown,
  marked,
  markedSpan,
  replaced,
  withoutAppended,
  withoutInserted,
} from "./marked.ts";
import { Obstacle } from "./record.ts";

// Each function gives the text with `body` in place or, without a body, with the marked lines taken out.

export function withBlock(text: string, file: string, body: string | undefined): string {
  const span = markedSpan(text);
  if (body === undefined) return span ? withoutAppended(text, span) : text;
  const lines = marked(text, body, { markdown: isMarkdown(file) });
  // A formatter may have folded the lines of a block. It still says the same.
  const words = (block: string): string => block.replace(/\s+/g, " ");
  if (span && /\.md$/i.test(file) && words(text.slice(span.start, span.end)) === words(lines)) return text;
  const after = span ? replaced(text, span, lines) : appended(text, lines);
  const error = file.endsWith(".toml") ? (parseToml(text).error ?? parseToml(after).error) : undefined;
  if (error) throw new Obstacle(`it would not be valid TOML: ${error.cause}.`, error.line);
  return after;
}

export const SHEBANG = "#!/bin/sh\n";
const SHELL = /^#![^\n]*\b(?:ba|da|k|z|a)?sh\b/;
/** Our lines go after these: the `#!` line, and the line with which husky 8 runs the whole script again. */
const PRELUDE = /^#![^\r\n]*(?:(?:\r?\n)+\. [^\r\n]*husky\.sh"?(?=\r?\n|$))?/;

export function withScriptLines(text: string, body: string | undefined): string {
  const span = markedSpan(text);
  if (body === undefined) return span ? withoutInserted(text, span) : text;
  if (text.startsWith("#!") && !SHELL.test(text))
    throw new Obstacle("it is not a shell script. Make it call `sh .cerrojo/guard.sh` with the hook's name.", 1);
  // The first line decides the line ends: sh would take a carriage return for part of our command.
  const lines = marked(text.slice(0, text.indexOf("\n") + 1), body);
  return span ? replaced(text, span, lines) : insertedAfter(text, PRELUDE.exec(text)?.[0].length, lines);
}
