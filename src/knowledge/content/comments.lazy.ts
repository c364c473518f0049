import { lazy, memoize } from "../../host/lazy.ts";
import { lineFinder, lineStarts } from "../../syntax/formats/place.ts";
import { lex } from "../../syntax/source/lex.ts";
import type { Source } from "./source.ts";

export interface Uncommented {
  readonly text: string;
  /** The place in the source of a place in `text`. */
  sourceOffset(offset: number): number;
}

function withBlanks(source: Source, view: "uncommented" | "code"): Uncommented {
  // The spaces that stand for a comment must not keep `$` from matching where the code ends.
  const lines = source.text.split("\n");
  const blanked = lex(source)[view].split("\n");
  const text = blanked.map((line, at) => (line === lines[at] ? line : line.trimEnd())).join("\n");
  const index = lazy(() => ({ lineAt: lineFinder(text), own: lineStarts(text), original: lineStarts(source.text) }));
  function sourceOffset(offset: number): number {
    const { lineAt, own, original } = index();
    const line = lineAt(offset) - 1;
    return offset - (own[line] ?? 0) + (original[line] ?? 0);
  }
  return { text, sourceOffset };
}

export const withoutComments = memoize((source: Source) => withBlanks(source, "uncommented"));

/** The same, with spaces between the quotes of its strings too. */
export const codeAlone = memoize((source: Source) => withBlanks(source, "code"));
