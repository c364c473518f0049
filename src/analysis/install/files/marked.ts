import { lineFinder } from "../../../syntax/formats/place.ts";
import { lineEnding } from "../../../syntax/formats/text-edit.ts";
import { Obstacle } from "./record.ts";

// Lines between two marks. Each way of adding them has an exact inverse, also where a file lacks its last line break.

const NOTE = "(written by cerrojo sync: edit cerrojo.toml)";
const markOf = (word: string): RegExp => new RegExp(`^[ \\t]*(?:<!--|#) cerrojo:${word}\\b[^\\r\\n]*`, "gm");

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** From the start of the first mark to the end of the second, without its line break. */
export function markedSpan(text: string): Span | undefined {
  const [begins, ends] = [[...text.matchAll(markOf("begin"))], [...text.matchAll(markOf("end"))]];
  const [[begin], [end]] = [begins, ends];
  if (!begin && !end) return undefined;
  if (begin && end && begins.length === 1 && ends.length === 1 && begin.index < end.index)
    return { start: begin.index, end: end.index + end[0].length };
  const line = text.slice(0, (begins.at(-1) ?? end)?.index).split("\n").length;
  throw new Obstacle("its cerrojo:begin and cerrojo:end marks are not one pair. Remove the stray mark.", line);
}

/** The lines between the marks. */
export const bodyIn = (text: string, { start, end }: Span): string =>
  text.slice(text.indexOf("\n", start) + 1, text.lastIndexOf("\n", end - 1) + 1);

export const isMarkdown = (file: string): boolean => /\.(md|mdx|markdown)$/i.test(file);

/** `body` between marks, with the line endings of `text`. */
export function marked(text: string, body: string, { markdown = false, indent = "" } = {}): string {
  const lines = markdown
    ? [`<!-- cerrojo:begin ${NOTE} -->`, "", ...body.split("\n"), "", "<!-- cerrojo:end -->"]
    : [`# cerrojo:begin ${NOTE}`, ...body.split("\n"), "# cerrojo:end"];
  return lines.map((line) => line && indent + line).join(lineEnding(text));
}

export const replaced = (text: string, { start, end }: Span, by: string): string =>
  text.slice(0, start) + by + text.slice(end);

const breakBefore = (text: string, offset: number): number =>
  text.endsWith("\r\n", offset) ? offset - 2 : text.endsWith("\n", offset) ? offset - 1 : offset;

/** `text` with `lines` at its end, after an empty line. */
export function appended(text: string, lines: string): string {
  const [eol, end] = [lineEnding(text), breakBefore(text, text.length)];
  return text === "" ? lines + eol : insertedAfter(text, end, eol + lines);
}

export function withoutAppended(text: string, span: Span): string {
  if (span.start === 0) return text.slice(span.end).replace(/^(\r?\n){1,2}/, "");
  return replaced(text, { start: breakBefore(text, breakBefore(text, span.start)), end: span.end }, "");
}

/** `text` with `lines` after the line that ends at `offset`. Without an offset, they go first. */
export function insertedAfter(text: string, offset: number | undefined, lines: string): string {
  const eol = lineEnding(text);
  if (offset === undefined) return lines + eol + text;
  // In a file with mixed line ends, that line keeps its own.
  const [own = eol] = /^\r?\n/.exec(text.slice(offset)) ?? [];
  return replaced(text, { start: offset, end: offset }, own + lines);
}

export function withoutInserted(text: string, span: Span): string {
  if (span.start === 0) return text.slice(span.end).replace(/^\r?\n/, "");
  return replaced(text, { start: breakBefore(text, span.start), end: span.end }, "");
}

/** Stands in each rule file that `sync` writes whole. */
export const RULE_FILE_NOTE = "<!-- Written by cerrojo sync: edit cerrojo.toml. -->";

const BLOCK = /<!-- cerrojo:begin\b[\s\S]*?<!-- cerrojo:end -->/;

/** Tells whether `sync` wrote a line of a Markdown file. Such a line is the policy's echo, and not the team's own word. */
export function writtenBySync(markdown: string): (line: number) => boolean {
  if (markdown.includes(RULE_FILE_NOTE)) return () => true;
  const block = BLOCK.exec(markdown);
  if (!block) return () => false;
  const lineAt = lineFinder(markdown);
  return (line) => line > lineAt(block.index) && line < lineAt(block.index + block[0].length);
}

export const withoutBlock = (markdown: string): string => markdown.replace(BLOCK, "");

/** What people wrote in a file of instructions, without its import lines and headings. */
export const ownText = (text = ""): string =>
  withoutBlock(text)
    .replace(/^[ \t]*(?:@\S+|#.*)[ \t\r]*$/gm, "")
    .trim();
