import { type Host, readText } from "../../host/host.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import { memoizeRecent } from "../../host/recent.ts";
import { lineFinder } from "../formats/place.ts";
import { type Block, parseBlocks, type Span } from "./blocks.ts";
import { bodyStartOf, type Frontmatter, readFrontmatter } from "./frontmatter.ts";
import { type CodeSpan, type Link, parseInlines } from "./inline.ts";

/** A Markdown file with positions. Each part is worked out when it is first asked for. */
export interface Markdown {
  /** As the host reads it. */
  readonly text: string;
  readonly bodyStart: number;
  /** The text after the frontmatter. */
  readonly body: string;
  readonly frontmatter: Frontmatter;
  /** Headings, paragraphs, list items, table rows, code, HTML and comments, in order. */
  readonly blocks: readonly Block[];
  /** Outside code blocks and comments. */
  readonly codeSpans: readonly CodeSpan[];
  readonly links: readonly Link[];
  /** Every HTML comment outside code, with its `<!--` and `-->`. */
  readonly comments: readonly Span[];
  lineAt(offset: number): number;
}

/**
 * The same text, held at two bytes a character, as are then its pieces. V8 compiles a regular expression once for such
 * strings and again for those of one byte, and pages with and without a dash or an emoji would make it do both.
 */
const widened = (text: string): string => `${text}\u2014`.slice(0, -1);

export function parseMarkdown(given: string): Markdown {
  const text = widened(given);
  const bodyStart = bodyStartOf(text);
  const lines = lazy(() => lineFinder(text));
  const frontmatter = lazy(() => readFrontmatter(text));
  const blocks = lazy(() => parseBlocks(text, bodyStart, lines()));
  const inlines = lazy(() => parseInlines(blocks(), lines()));
  return {
    text,
    bodyStart,
    body: text.slice(bodyStart),
    lineAt: (offset) => lines()(offset),
    get frontmatter() {
      return frontmatter();
    },
    get blocks() {
      return blocks();
    },
    get codeSpans() {
      return inlines().codeSpans;
    },
    get links() {
      return inlines().links;
    },
    get comments() {
      return inlines().comments;
    },
  };
}

/** An editor asks again after each keystroke, with a new host and mostly the same texts. */
const parsedLately = memoizeRecent(parseMarkdown, 1_000_000);

const filesOf = memoize((host: Host) =>
  memoize((realPath: string) => {
    const text = readText(host, realPath);
    return text === undefined ? undefined : parsedLately(text);
  }),
);

/** A file, parsed once for each host however many ask. Undefined when it cannot be read. */
export function readMarkdown(host: Host, path: string): Markdown | undefined {
  const realPath = host.realPath(path);
  return realPath === undefined ? undefined : filesOf(host)(realPath);
}
