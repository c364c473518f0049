import { memoize } from "../../host/lazy.ts";
import { lex, type SourceFile } from "./lex.ts";

/** For each opening bracket, the offset just past the one that closes it. One pass serves every question on a file. */
const bracketEnds = memoize((source: SourceFile) => {
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: bracket, index } of lex(source).code.matchAll(/[()[\]{}]/g)) {
    if ("([{".includes(bracket)) open.push(index);
    else ends.set(open.pop() ?? -1, index + 1);
  }
  return ends;
});

/** The offset just past the bracket that closes the first one at or after `from`. Strings and comments do not count. */
export function pastBracket(source: SourceFile, from: number): number {
  const { code } = lex(source);
  const opening = /[([{]/g;
  opening.lastIndex = from;
  return bracketEnds(source).get(opening.exec(code)?.index ?? code.length) ?? code.length;
}

/** For each offset, how many blocks hold it. A block goes from a match of `opening` to the end of its brackets. */
export function depthInBlocks(source: SourceFile, opening: RegExp): (offset: number) => number {
  const { code } = lex(source);
  const steps = new Int32Array(code.length + 1);
  for (const { index } of code.matchAll(opening)) {
    const end = pastBracket(source, index);
    steps[index + 1] = (steps[index + 1] ?? 0) + 1;
    steps[end] = (steps[end] ?? 0) - 1;
  }
  let depth = 0;
  const depths = steps.map((step) => {
    depth += step;
    return depth;
  });
  return (offset) => depths[offset] ?? 0;
}
