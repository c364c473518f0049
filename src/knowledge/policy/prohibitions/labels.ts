/** The headings and labels that make each item of their list a ban. */
import { memoize } from "../../../host/lazy.ts";
import type { Block } from "../../../syntax/markdown/blocks.ts";
import { withoutMarkup } from "../../../syntax/markdown/sentences.ts";
import { NEVER_WORDS } from "./languages.ts";
import { askingAt } from "./wording.ts";
import { isAmong } from "./words.ts";

const NEGATIVE = "never not don't dont don'ts donts avoid";
const FORBIDDEN = "forbidden prohibited banned allowed";
/** With a word of `NEGATIVE` or `FORBIDDEN`, these only say that a list follows: "Things you must never do". */
const FRAME =
  "what things you claude ai agents must should do to this these the following any of strictly absolutely is are";
/** "Forbidden commands" is a label, but "Avoid destructive commands" is a rule. */
const KINDS = "git shell destructive actions commands operations patterns practices";
const IN_SPANISH =
  /^(?:(?:lo que |qué )?(?:nunca|no)(?: debes)?(?: hacer| hagas)?|(?:acciones |comandos )?prohibid[oa]s?|prohibiciones)( sin (?:preguntar|permiso|confirmación|aprobación))?$/i;
const MAX_LABEL = 100;

/** Under such a heading, "Use npm" may be what not to do. `neverOf` knows the headings that leave no doubt. */
export const LISTS_MISTAKES =
  /\b(?:don['’]?ts?|do not|never|avoid|bad|wrong|forbidden|anti-?patterns?|mistakes|nunca|evita\w*)\b|❌/i;

function forbidsInEnglish(label: string): boolean {
  const words = label.toLowerCase().split(" ");
  const isForbidden = words.some((word) => isAmong(word, FORBIDDEN) && (word !== "allowed" || words.includes("not")));
  const known = `${NEGATIVE} ${FRAME}${isForbidden ? ` ${FORBIDDEN} ${KINDS}` : ""}`;
  return words.every((word) => isAmong(word, known)) && (isForbidden || words.some((word) => isAmong(word, NEGATIVE)));
}

/** For a label whose list is of things not to do, the words that stand before each item. */
export function neverOf(text: string): string | undefined {
  if (text.length >= MAX_LABEL || /`|[:,;]./.test(text)) return undefined;
  const label = text.replace(/ ?[:：]$/, "");
  const [english = ""] = label.split(/ (?:without|unless|until) /i);
  if (forbidsInEnglish(english) && (english === label || askingAt(label) === english.length))
    return `Never${label.slice(english.length)}:`;
  const spanish = IN_SPANISH.exec(label);
  if (spanish) return `Nunca${spanish[1] ?? ""}:`;
  const other = label.replace(/(?:事[项項]|行为|操作| ?사항)$/, "");
  return NEVER_WORDS.includes(other.toLowerCase().replace(/^(?:绝对|絶対|절대 )/, "")) ? `${other}:` : undefined;
}

/** A label whose list is of things that need approval. */
const ASKS =
  /^(?:(?:always )?ask (?:first|before(?: doing)?)|(?:requires?|needs?) (?:\w+ )?(?:approval|confirmation)):?$/i;
/** A label whose list is of files to leave alone. */
const FILES = /^(?:off[- ]limits|(?:off[- ]limits|read-only|protected) (?:files|paths|directories)):?$/i;
/** A label whose verb takes its objects from the list below it: "Never commit:", "Generated files (do not edit)". */
const WITH_VERB =
  /^(?:[\w -]+ (?:files|directories|folders|code) (?:\(|[—–-] ))?((?:never|do not|don't|nunca|jamás|no) (?:hacer commit de|(?:manually )?[a-zà-ÿ-]+(?: (?:or|ni) [a-zà-ÿ]+)?(?: to)?))(?: (?:this|these|the following|any of (?:these|the following)|esto|estos|lo siguiente))?(?: files| directories| folders| commands| archivos)?(?: manually| directly| by hand)?\)?:?$/i;

/** The words that a label such as "Never:" or "Never commit:" puts before each item of its list. */
export const leadOf = memoize((intro: Block): { readonly text: string; readonly hasVerb?: true } | undefined => {
  const label = intro.text.length < MAX_LABEL ? withoutMarkup(intro.text) : "";
  const never = neverOf(label) ?? (ASKS.test(label) ? "Ask first:" : undefined);
  if (never) return { text: never };
  const mayHaveVerb = /\b(?:never|not?|don't|nunca|jamás) /i.test(label);
  const text = FILES.test(label) ? "Never edit" : mayHaveVerb && WITH_VERB.exec(label)?.[1];
  return text ? { text, hasVerb: true } : undefined;
});
