import type { MarkedToken, Token } from "marked";
import type { Host } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { join, resolve } from "../../host/paths.ts";
import { type Block, newLexer, type Span } from "./blocks.ts";
import type { Markdown } from "./markdown.ts";
import { withoutComments } from "./model-text.ts";

/** An `@path` that Claude Code takes for an import. The span covers `written`, after the `@`. */
export interface Import extends Span {
  readonly written: string;
  /** Without its fragment and the backslashes before spaces. */
  readonly target: string;
  readonly block: Block;
}

const MENTION = /(?:^|\s)@((?:[^\s\\]|\\ )+)/g;
const MAY_IMPORT = /(?:^|[^A-Za-z0-9])@[\w.~/-]/;
/** Emphasis takes the lexer quadratic time, so a longer block is searched as plain text. */
const MAX_LEXED = { characters: 20_000, marks: 300 };

function* textsOf(tokens: readonly Token[]): Generator<string> {
  for (const token of tokens as MarkedToken[]) {
    if (token.type === "text") yield token.raw;
    else if ("tokens" in token && token.type !== "image") yield* textsOf(token.tokens ?? []);
  }
}

/** The pieces of a block in which the client looks. A list item is searched whole as well, code spans and all. */
function piecesOf({ kind, text, item, quoted }: Block): string[] {
  if (kind === "code" || kind === "html") return [];
  if (kind === "comment") return [withoutComments(text)];
  const pieces =
    text.length > MAX_LEXED.characters || text.split(/[*_[]/).length > MAX_LEXED.marks
      ? [text]
      : [...textsOf(newLexer().inlineTokens(text))];
  return item && kind !== "heading" && !quoted ? [text, ...pieces] : pieces;
}

/** In the client's order, each target once in a block. */
export const importsIn = memoize((markdown: Markdown): readonly Import[] => {
  if (!MAY_IMPORT.test(markdown.body)) return [];
  return markdown.blocks
    .filter((block) => MAY_IMPORT.test(block.text))
    .flatMap((block) => {
      const mentions = piecesOf(block).flatMap((piece) => Array.from(piece.matchAll(MENTION), ([, path = ""]) => path));
      let searched = 0;
      return [...new Set(mentions)].flatMap((written) => {
        const target = written.replace(/#.*/, "").replaceAll("\\ ", " ");
        if (!/^(?:[\w.-]|~\/|\/.)/.test(target)) return [];
        const next = block.text.indexOf(`@${written}`, searched);
        searched = (next === -1 ? block.text.indexOf(`@${written}`) : next) + 1;
        const start = block.start + searched;
        return { written, target, block, start, end: start + written.length, line: markdown.lineAt(start) };
      });
    });
});

/** Where an import in `folder` points. Undefined for `~/` when HOME is out of view. */
export function importTarget(host: Host, folder: string, target: string): string | undefined {
  return target.startsWith("~/") ? host.home && join(host.home, target.slice(2)) : resolve(folder, target);
}
