import { estimateTokenCount } from "tokenx";

/** An estimate: each model counts a little differently. */
export const tokensIn = (text: string): number => estimateTokenCount(text);

export const tokensOfAll = (files: readonly { readonly text: string }[]): number =>
  files.reduce((sum, { text }) => sum + tokensIn(text), 0);
