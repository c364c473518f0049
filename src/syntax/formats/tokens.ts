import { estimateTokenCount } from "tokenx";
import { memoizeRecent } from "../../host/recent.ts";

/** `split` counts a line again for each section that holds it, and the language server after each edit. */
const tokensInLine = memoizeRecent((line) => estimateTokenCount(line), 1_000_000);

/** An estimate: each model counts a little differently. White space counts with the line that it follows. */
export const tokensIn = (text: string): number =>
  text.split(/(?<=\n)(?=\S)/).reduce((sum, line) => sum + tokensInLine(line), 0);

export const tokensOfAll = (files: readonly { readonly text: string }[]): number =>
  files.reduce((sum, { text }) => sum + tokensIn(text), 0);
