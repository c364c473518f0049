import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { firstOf, listed, shortened } from "../../syntax/formats/wording.ts";

const [MOST_NAMED, MAX_QUOTE] = [3, 100];

/** Such as "a, b, c and 2 more". */
export const someOf = (names: readonly string[]): string =>
  listed(firstOf(names, MOST_NAMED, (count) => `${count} more`));

export const inCode = (name: string): string => `\`${name}\``;

/** Masked first: a secret that is cut short would no longer be recognised. */
export const quoted = (sentence: string): string =>
  `"${sentence.length > MAX_QUOTE ? shortened(maskSecrets(sentence), MAX_QUOTE) : sentence}"`;

/** Lower-cases the first letter, so that the sentence can continue another. */
export const inClause = (sentence: string): string => sentence.charAt(0).toLowerCase() + sentence.slice(1);
