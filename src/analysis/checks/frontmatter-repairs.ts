import { applyTextEdits, lineEnding, type TextEdit } from "../../syntax/formats/text-edit.ts";
import { yamlString } from "../../syntax/formats/yaml.ts";
import { type FrontmatterKey, readFrontmatter } from "../../syntax/markdown/frontmatter.ts";
import type { Markdown } from "../../syntax/markdown/markdown.ts";
import type { Repair } from "./check.ts";

export const renameKey = (file: string, { start, name }: FrontmatterKey, text: string): Repair[] => [
  { file, edits: [{ start, end: start + name.length, text }] },
];

function moveToTop(text: string, { start, end }: { start: number; end: number }): TextEdit[] {
  const top = text.startsWith("\uFEFF") ? 1 : 0;
  const block = text.slice(start, end).trim() + lineEnding(text);
  const before = text.slice(top, start);
  return [{ start: top, end, text: block + (before.trim() === "" ? "" : before) }];
}

/** Quotes the one-line values and list items that are not valid YAML as written. */
function quoteValues({ text, bodyStart }: Markdown): TextEdit[] {
  const values = text.slice(0, bodyStart).matchAll(/^([ \t]*- +|[\w-]+: +)([^\s"'|>].*?)[ \t]*\r?$/gm);
  return [...values].flatMap(({ 1: lead = "", 2: value = "", index }) => {
    const needsQuotes = /^[*{!@`%]|^\[.*\] \S/.test(value) || (!lead.endsWith("- ") && /^[^[].*:(?: |$)/.test(value));
    const start = index + lead.length;
    return needsQuotes && !value.includes(" #") ? { start, end: start + value.length, text: yamlString(value) } : [];
  });
}

/** How to have the client read frontmatter that it ignores. A repair is offered only if it is then read. */
export function frontmatterFix(file: string, markdown: Markdown): { fix: string; repairs?: Repair[] } {
  const { problem, misplaced } = markdown.frontmatter;
  if (problem?.kind === "cr-only") {
    const edits = [{ start: 0, end: markdown.text.length, text: markdown.text.replace(/\r\n?/g, "\n") }];
    return { fix: "save the file with LF line endings.", repairs: [{ file, edits }] };
  }
  if (problem?.kind === "unclosed") return { fix: "end it with a line of `---`." };
  if (problem?.kind === "dashes-in-value") return { fix: `remove the three dashes from line ${problem.line}.` };
  if (problem?.kind === "not-a-mapping") return { fix: "put a space after the colon." };
  const edits = misplaced ? moveToTop(markdown.text, misplaced) : quoteValues(markdown);
  const works = markdown.text.length < 1e6 && !readFrontmatter(applyTextEdits(markdown.text, edits)).problem;
  const fix = misplaced
    ? "move the block to the very top of the file."
    : works
      ? `write \`${edits[0]?.text.slice(0, 80)}\`, with the quotes.`
      : `correct line ${problem?.line}: a value of several lines starts with \`|\`, and its lines are indented.`;
  return { fix, repairs: works ? [{ file, edits }] : undefined };
}
