import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { listed, shortened } from "../../syntax/formats/wording.ts";

const [MOST_NAMED, MAX_QUOTE] = [3, 100];

/** Such as "a, b, c and 2 more". */
export function someOf(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? [`${names.length - MOST_NAMED} more`] : [];
  return listed([...names.slice(0, MOST_NAMED), ...more]);
}

export const inCode = (name: string): string => `\`${name}\``;

/** Masked first: a secret that is cut short would no longer be recognised. */
export const quoted = (sentence: string): string =>
  `"${sentence.length > MAX_QUOTE ? shortened(maskSecrets(sentence), MAX_QUOTE) : sentence}"`;

/** Lower-cases the first letter, so that the sentence can continue another. */
export const inClause = (sentence: string): string => sentence.charAt(0).toLowerCase() + sentence.slice(1);
