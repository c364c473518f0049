import { Lexer, type MarkedToken, type Token, Tokenizer } from "marked";

/** A stretch of a file's text, as the host reads it: offsets count a BOM and every CR. Lines count from 1. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly line: number;
}

export interface ListItem extends Span {
  readonly list: List;
  /** Its own blocks, without those of the lists inside it. */
  readonly blocks: readonly Block[];
}

interface List {
  readonly ordered: boolean;
  readonly items: readonly ListItem[];
  /** The item that holds this list. */
  readonly parent?: ListItem;
  /** The block just before it, such as "Never do these:". */
  readonly intro?: Block;
}

export interface Block extends Span {
  /** `item` is text directly in a list item, `row` a line of a table, and `code` a fenced or indented block. */
  readonly kind: "heading" | "paragraph" | "item" | "row" | "code" | "html" | "comment";
  /** The file's own characters from `start` to `end`: without the leading `#` or bullet, or a code block's fences. */
  readonly text: string;
  /** The heading that it stands under. For a heading, the one above it in rank. */
  readonly heading?: Block;
  readonly item?: ListItem;
  readonly quoted: boolean;
  /** Of a heading, 1 to 6. */
  readonly depth?: number;
  /** Of a fenced block: its first word in lower case, or "". Absent for an indented one. */
  readonly language?: string;
  /** Of a row below the first: the table's first row. */
  readonly header?: Block;
}

const TOO_NESTED = /^(?:[ \t]{0,8}(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){17}|^[ \t]{200,400}(?:[-*+>]|\d)/m;
/** A run is the text between two blank lines. A lazy line continues a block quote without its `>`. */
const [MAX_LINES_IN_A_RUN, MAX_LAZY_QUOTE_LINES] = [2000, 50];
const TABLE_RULE = /^(?=.*\|)[\s>|:]*-[\s|:-]*$/;

/** Claude Code reads plain CommonMark: no tables, no strikethrough. */
export const newLexer = (): Lexer => new Lexer({ gfm: false });

/** On these the parser's time grows faster than the text, so such a file is read as plain paragraphs. */
function isTooTangled(source: string): boolean {
  const count = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;
  const isTangled = (run: string): boolean =>
    run.length > 2 * MAX_LAZY_QUOTE_LINES &&
    (count(/\n/g, run) > MAX_LINES_IN_A_RUN || count(/^[ \t]*>.*\n(?![ \t]*>)/gm, run) > MAX_LAZY_QUOTE_LINES);
  return TOO_NESTED.test(source) || source.split("\n\n").some(isTangled);
}

export function lexBlocks(body: string, lexer = newLexer()): Token[] {
  const source = body.replace(/\r\n?/g, "\n");
  if (!isTooTangled(source)) return lexer.blockTokens(source, []);
  return source.split(/(?<=\n\n)/).map((raw) => ({ type: "paragraph", raw, text: raw, tokens: [] }));
}

/** `[guide]: docs/guide.md`, but no address, no footnote and no remark such as `[Note]: later.` */
export const LINK_TO_FILE = /^\[([^\]^\n]+)\]: +<?([^\s<>:@]*\w[./]\w[^\s<>]*)>?(?: +["'(].*)?\r?(?:\n|$)/d;

/** The parser gives no token for a link definition. One that leads to a file is kept, as a paragraph. */
class KeepingLinksToFiles extends Tokenizer {
  override def(source: string) {
    return LINK_TO_FILE.test(source) ? undefined : super.def(source);
  }
}

/** An editor's agent may save a whole page inside such a fence. The model still reads it as the page. */
const WRAPS_PAGE = /^(?:instructions|prompt|chatagent|chatmode|skill)$/;

type Writable<T> = { -readonly [K in keyof T]: T[K] };

/** The leaves of the document, in order. The parser gives no positions, so each piece is found again in the text. */
export function parseBlocks(text: string, bodyStart: number, lineAt: (offset: number) => number): Block[] {
  const blocks: Block[] = [];
  let cursor = bodyStart;
  let heading: Block | undefined;
  let isUnwrapped = false;

  /** Inside lists and quotes the parser drops prefixes and widens tabs; the pieces between them are as written. */
  function seek(raw: string): Span {
    const whole = raw.trim();
    const first = whole === "" ? -1 : text.indexOf(whole.charAt(0), cursor);
    if (first !== -1 && text.startsWith(whole, first)) {
      cursor = first + whole.length;
      return { start: first, end: cursor, line: lineAt(first) };
    }
    let start: number | undefined;
    for (const untrimmed of raw.split(/\n|\t| {4,}/)) {
      const piece = untrimmed.trim();
      const at = piece === "" ? -1 : text.indexOf(piece, cursor);
      if (at === -1) continue;
      start ??= at;
      cursor = at + piece.length;
    }
    return { start: start ?? cursor, end: cursor, line: lineAt(start ?? cursor) };
  }

  function visit(tokens: readonly Token[], quoted: boolean, item?: ListItem): void {
    const add = (kind: Block["kind"], { start, end, line }: Span, more?: Partial<Block>): Block => {
      const block = { kind, start, end, line, text: text.slice(start, end), heading, item, quoted, ...more };
      blocks.push(block);
      (item?.blocks as Block[] | undefined)?.push(block);
      return block;
    };
    function addProse(raw: string): void {
      // In a list item, the parser doubles some line breaks.
      const lines = raw.includes("|") ? raw.split(/\n+/) : [];
      const rule = lines.findIndex((line, index) => index > 0 && TABLE_RULE.test(line));
      const prose = rule === -1 ? raw : lines.slice(0, rule - 1).join("\n");
      if (prose.trim() !== "") add(item ? "item" : "paragraph", seek(prose));
      if (rule === -1) return;
      const header = add("row", seek(lines[rule - 1] ?? ""));
      seek(lines[rule] ?? "");
      for (const row of lines.slice(rule + 1)) if (row.trim() !== "") add("row", seek(row), { header });
    }

    for (const token of tokens as MarkedToken[]) {
      if (token.type === "paragraph" || token.type === "text") addProse(token.raw);
      else if (token.type === "blockquote") visit(token.tokens, true, item);
      else if (token.type === "html") add(/^\s*<!--[\s\S]*-->/.test(token.raw) ? "comment" : "html", seek(token.raw));
      else if (token.type === "heading") {
        while (heading && (heading.depth ?? 0) >= token.depth) heading = heading.heading;
        const textAt = token.raw.indexOf(token.text, /^\s*#*/.exec(token.raw)?.[0].length);
        seek(token.raw.slice(0, Math.max(0, textAt)));
        heading = add("heading", seek(token.text), { depth: token.depth });
        seek(token.raw.slice(textAt + token.text.length));
      } else if (token.type === "code" && token.codeBlockStyle === "indented") add("code", seek(token.raw));
      else if (token.type === "code") {
        const [opening = "", ...lines] = token.raw.trimEnd().split("\n");
        const closing = /^\s*(```|~~~)[`~]*$/.test(lines.at(-1) ?? "") ? lines.pop() : "";
        seek(opening);
        const language = token.lang?.split(/[\s,{]/)[0]?.toLowerCase() ?? "";
        if (blocks.length === 0 && WRAPS_PAGE.test(language) && !isUnwrapped) {
          isUnwrapped = true;
          visit(lexBlocks(lines.join("\n")), quoted, item);
        } else add("code", seek(lines.join("\n")), { language });
        seek(closing ?? "");
      } else if (token.type === "list") {
        const items: ListItem[] = [];
        const list = { ordered: token.ordered, items, parent: item, intro: blocks.at(-1) };
        for (const written of token.items) {
          const { start, end, line } = seek(/\S+/.exec(written.raw)?.[0] ?? "");
          const next: Writable<ListItem> = { start, end, line, list, blocks: [] };
          items.push(next);
          visit(written.tokens, quoted, next);
          next.end = cursor;
        }
      } else seek(token.raw);
    }
  }

  visit(lexBlocks(text.slice(bodyStart), new Lexer({ gfm: false, tokenizer: new KeepingLinksToFiles() })), false);
  return blocks;
}
