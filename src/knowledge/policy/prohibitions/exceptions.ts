/** Whether the text after a ban may take some of it back. One word that gives leave is enough to doubt the ban. */
import { hideCode } from "./clauses.ts";
import { ADVICE, OWN_MOOD } from "./wording.ts";
import { hasWord, mentions } from "./words.ts";

/** These allow something wherever they stand. */
const ALLOWING = `fine ok okay acceptable allowed permitted exempt excepted except unless sparingly
  unavoidable resort justify justified justification excepción exceção ausnahme`;
/** Not the kind that code throws. */
const EXCEPTION =
  /^exceptions?\b|\b(?:only|sole|one|(?:is|are) (?:an|the)) exceptions?\b|\bthe exception (?:is|to|of)\b/;
/** These also turn up in advice, as in "use `unknown` if needed". */
const HINTING = "can may but however need needs needed necessary different reserve restrict aside apart beyond";
const HINTING_PHRASE =
  /\b(?:only (?:in|for|when|if|where|with|after|upon|use)|(?:it|them|fixes) only|other than|if you must|(?:with|give|add|requires?) (?:\S+ ){0,2}reason|(?:user|i) (?:\w+ ){0,2}(?:ask|tell|say|request|approve)s?)\b|例外|예외|ただし|^단 /;
/** A word that is denied, or that tells what the banned thing does, allows nothing. */
const HARMLESS =
  /\b(?:no longer|no|not|never|without|\w+n't) (?:an |be )?\w+|\b(?:it|this|that|they|these|which)(?: \w+)? (?:can|may) (?!be used|use\b)/g;

const proseOf = (text: string): string =>
  hideCode(text)
    .toLowerCase()
    .replace(HARMLESS, "")
    .replace(/[.,;:()]/g, " ");

const UNLESS_EXPLAINED = /\bwithout (?:\w+ ){0,3}?(?:comment|expla|justif|reason)/;

export function allows(text: string): boolean {
  if (text.includes("without") && UNLESS_EXPLAINED.test(text)) return true;
  const prose = mentions(text, ALLOWING) ? proseOf(text) : "";
  return hasWord(prose, ALLOWING) || EXCEPTION.test(prose);
}

/** `names` are those of the banned thing. */
export function mayTakeBack(text: string, names: readonly string[]): boolean {
  const isAboutOther = !names.some((name) => text.includes(name)) && !/^\w+(?: \w+)? (?:it|them)\b/i.test(text);
  if (isAboutOther && OWN_MOOD.test(text)) return false;
  if (allows(text)) return true;
  const prose = isAboutOther && ADVICE.test(text) ? "" : proseOf(text);
  return hasWord(prose, HINTING) || HINTING_PHRASE.test(prose);
}
