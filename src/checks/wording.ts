import { listed, shortened } from "../formats/wording.ts";

const [MOST_NAMED, MAX_QUOTE] = [3, 100];

/** Such as "a, b, c and 2 more". */
export function someOf(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? [`${names.length - MOST_NAMED} more`] : [];
  return listed([...names.slice(0, MOST_NAMED), ...more]);
}

export const inCode = (name: string): string => `\`${name}\``;

export const quoted = (sentence: string): string => `"${shortened(sentence, MAX_QUOTE)}"`;

/** A sentence, to go on from other words. */
export const inClause = (sentence: string): string => sentence.charAt(0).toLowerCase() + sentence.slice(1);
