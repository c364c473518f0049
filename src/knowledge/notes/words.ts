import { stemmer } from "stemmer";
import { fold } from "../../syntax/formats/names.ts";

const STOP_WORDS = new Set(
  `a an and are as at be by can did do does don for from has have how i if in is it its may must no not of on or our should
   so t that the their there this to us was we were what when where which who why will with
   al como con cual cuando de del donde el en es la las lo los para por porque que se su un una y`.split(/\s+/),
);

/** Words, with an identifier or a path kept in one piece. */
export const tokenize = (text: string): string[] =>
  text.match(/[\p{L}\p{N}\p{M}]+(?:[_./-]+[\p{L}\p{N}\p{M}]+)*/gu) ?? [];

/** The search terms of a token: the stem of each word, plus the whole token if it is an identifier or a path. */
export function termsOf(token: string): string[] {
  if (/^[a-z\d]+$/.test(token)) return STOP_WORDS.has(token) ? [] : [stemmer(token)];
  const pieces = token.split(/[_./-]+/);
  const words = pieces.flatMap((piece) => {
    const camelCaseParts = piece.split(/(?<=\p{Ll})(?=\p{Lu})/u);
    return camelCaseParts.length > 1 ? [piece, ...camelCaseParts] : [piece];
  });
  const stems = words.map(fold).flatMap((word) => (STOP_WORDS.has(word) ? [] : stemmer(word)));
  return [...new Set(pieces.length > 1 ? [fold(token), ...stems] : stems)];
}
