import { memoize } from "../../host/lazy.ts";
import type { Block, Span } from "./blocks.ts";
import type { Markdown } from "./markdown.ts";

export interface Sentence extends Span {
  /** On one line, without emphasis or a leading symbol. Code spans keep their backticks. */
  readonly text: string;
  readonly block: Block;
}

/** Longer ones are data, not prose, and are cut so that no pattern works on more. */
const MAX_SENTENCE = 1000;
const CODE_OR_BREAK =
  /`[^`\n]{1,300}`|\b(?:e\.g|i\.e|etc|vs|p\. ?ej|ej)\.|[.!?][*_)"]{0,3}(?=\s)|[。！？][*_]{0,3}|\||\n(?=[\s>]{0,12}(?:\*\*\p{Lu}|\p{Lu}{2}|\p{So}|(?:Never|Always|Do|Don't|Nunca|Siempre|No)\b))/gu;

/** Plain text on one line, without emphasis, leading symbol or check box. */
export function withoutMarkup(written: string): string {
  return written
    .slice(0, MAX_SENTENCE)
    .replace(/(`[^`]*`)|\*+|\b_{1,2}(?=\p{L})|(?<=[\p{L}.:])_{1,2}\b/gu, "$1")
    .replace(/\s+(?:>\s)*/g, " ")
    .replace(/^(?:\[[ x]\]|[\s>¡\p{So}\p{Mn}])+/u, "")
    .replaceAll("’", "'")
    .trim();
}

/** The sentences of a block. Each cell of a table's row starts a new one. */
export function sentencesIn(markdown: Markdown, block: Block): Sentence[] {
  const sentences: Sentence[] = [];
  let from = 0;
  const close = (end: number, next: number): void => {
    const written = block.text.slice(from, end);
    const start = block.start + end - written.trimStart().length;
    const text = withoutMarkup(written.trim());
    if (text !== "") sentences.push({ text, start, end: block.start + end, line: markdown.lineAt(start), block });
    from = next;
  };
  for (const { 0: mark, index } of block.text.matchAll(CODE_OR_BREAK)) {
    if (mark === "\n" || (mark === "|" && block.kind === "row")) close(index, index + 1);
    else if (/^[.!?。！？]/.test(mark)) close(index + mark.length, index + mark.length);
  }
  close(block.text.length, block.text.length);
  return sentences;
}

export const isProse = ({ kind }: Block): boolean => kind !== "code" && kind !== "comment";

/** Every sentence outside code blocks and comments, headings included. */
export const sentencesOf: (markdown: Markdown) => readonly Sentence[] = memoize((markdown: Markdown) =>
  markdown.blocks.filter(isProse).flatMap((block) => sentencesIn(markdown, block)),
);

/** What introduces a list item: the item that holds its list, or the heading or label just before the list. */
export function introOf(block: Block): Block | undefined {
  const intro = block.item?.list.intro;
  if (!intro || intro.kind === "code") return undefined;
  const isLabel = /[:：][*_\s]*$|^\*\*[^*]+\*\*$/.test(intro.text.slice(-80));
  const holdsList = intro.item !== undefined && intro.item === block.item?.list.parent;
  return intro.kind === "heading" || holdsList || isLabel ? intro : undefined;
}

/** The same object for the items of one list, and for the rows of one table. */
export const groupOf = (block: Block): object => block.item?.list ?? block.header ?? block;
