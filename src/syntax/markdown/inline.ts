import { Lexer, Tokenizer } from "marked";
import { type Block, LINK_TO_FILE, type Span } from "./blocks.ts";

/** `start` and `end` enclose `text`, without the backticks. */
export interface CodeSpan extends Span {
  readonly text: string;
  readonly block: Block;
}

/** An inline link or image, HTML's link, or the definition of a reference. `start` and `end` enclose the target as it is written. */
export interface Link extends Span {
  readonly target: string;
  readonly label: string;
  readonly image: boolean;
  readonly block: Block;
}

export interface Inlines {
  readonly codeSpans: CodeSpan[];
  readonly links: Link[];
  readonly comments: Span[];
}

/** No span or link is longer, and looking no further keeps the time linear. */
const MAX_INLINE = 1000;
/** A `[text](` that turns out to be no link is slow to refute. */
const MAX_FALSE_STARTS = 100;

const ANCHOR = '<a href="';

const tokenizer = new Tokenizer();
// The lexer hands the tokenizer its rules. A link's label is scanned in place, so it need not be lexed.
new Lexer({ gfm: false, tokenizer }).inlineTokens = () => [];

/** Goes straight to each backtick and bracket, which is several times faster than lexing all the prose. */
export function parseInlines(blocks: readonly Block[], lineAt: (offset: number) => number): Inlines {
  const found: Inlines = { codeSpans: [], links: [], comments: [] };
  const marks = /\\.|`+|!?\[|<!--|<a href="[^"\s]{1,300}"/g;
  let falseStarts = 0;
  for (const block of blocks) {
    if (block.kind === "code") continue;
    const { text } = block;
    const span = (from: number, length: number): Span => {
      const start = block.start + from;
      return { start, end: start + length, line: lineAt(start) };
    };
    const lastClose = text.lastIndexOf("-->");
    marks.lastIndex = 0;
    for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
      const { 0: opener, index } = mark;
      const rest = text.slice(index, index + MAX_INLINE);
      const definition = opener === "[" && (index === 0 || text[index - 1] === "\n") && LINK_TO_FILE.exec(rest);
      if (definition) {
        const [, label = "", target = ""] = definition;
        const from = index + (definition.indices?.[2]?.[0] ?? 0);
        found.links.push({ ...span(from, target.length), target, label, image: false, block });
      } else if (opener === "<!--" && lastClose > index) {
        marks.lastIndex = text.indexOf("-->", index) + 3;
        found.comments.push(span(index, marks.lastIndex - index));
      } else if (opener.startsWith(ANCHOR)) {
        const target = opener.slice(ANCHOR.length, -1);
        found.links.push({ ...span(index + ANCHOR.length, target.length), target, label: "", image: false, block });
      } else if (opener.startsWith("`")) {
        const raw = tokenizer.codespan(rest)?.raw;
        if (!raw) continue;
        const content = raw.slice(opener.length, -opener.length).trim();
        const from = index + raw.indexOf(content, opener.length);
        found.codeSpans.push({ ...span(from, content.length), text: content, block });
        marks.lastIndex = index + raw.length;
      } else if (opener.endsWith("[") && rest.includes("](") && falseStarts < MAX_FALSE_STARTS) {
        const link = tokenizer.link(rest);
        if (!link && /^!?\[[^\]]*\]\(/.test(rest)) falseStarts++;
        if (!link) continue;
        const inParentheses = link.raw.lastIndexOf("](") + 2;
        const from = index + Math.max(inParentheses, link.raw.indexOf(link.href, inParentheses));
        const { href: target, text: label } = link;
        found.links.push({ ...span(from, target.length), target, label, image: link.type === "image", block });
      }
    }
  }
  return found;
}
