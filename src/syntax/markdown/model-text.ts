import { Lexer, Tokenizer } from "marked";
import { memoize } from "../../host/lazy.ts";
import { lexBlocks } from "./blocks.ts";
import type { Markdown } from "./markdown.ts";

export function withoutComments(text: string): string {
  // Past the last `-->`, each opener would be searched to the end in vain.
  const closed = text.lastIndexOf("-->") + 3;
  return text.slice(0, closed).replace(/<!--[\s\S]*?-->/g, "") + text.slice(closed);
}

/** What Claude Code sends of an instruction file: no frontmatter, and no comment that is a block of its own. */
export const modelText = memoize(({ body }: Markdown): string => {
  if (!body.includes("<!--")) return body.trim();
  // The parser gives no token for a link definition, so here it is read as a paragraph, and kept.
  const tokenizer = Object.assign(new Tokenizer(), { def: () => undefined });
  const kept = lexBlocks(body, new Lexer({ gfm: false, tokenizer })).map(({ type, raw }) => {
    if (type !== "html" || !raw.trimStart().startsWith("<!--") || !raw.includes("-->")) return raw;
    const rest = withoutComments(raw);
    return rest.trim() === "" ? "" : rest;
  });
  return kept.join("").trim();
});
