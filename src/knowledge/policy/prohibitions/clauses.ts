/** Cuts a sentence into clauses. All text here has its code hidden: see `hideCode`. */

const PRIVATE_USE = 0xe000;
const shifted = (by: number) => (char: string) => String.fromCharCode(char.charCodeAt(0) + by);

/** Turns what stands inside backticks or quotes into private-use characters, so that no pattern of grammar matches there. */
export const hideCode = (text: string): string =>
  text.replace(/`[^`]*`|"[^"`]*"/g, (span) => span.replace(/(?<=.)[ -~](?=.)/g, shifted(PRIVATE_USE)));
export const showCode = (text: string): string => text.replace(/[\ue020-\ue07e]/g, shifted(-PRIVATE_USE));

export const SPAN = "`[^`]+`";
export const SPANS = `${SPAN}(?:(?:,? (?:or|and|nor) |, ?| ?/ ?)${SPAN})*`;
export const spansIn = (text: string): string[] => text.match(/`[^`]+`/g) ?? [];

export interface Clause {
  readonly text: string;
  /** The mark or word between it and the clause before. "(" if it stood in brackets. */
  readonly joint: string;
}

const FOR_EXAMPLE = String.raw`(?:e\.g\.|i\.e\.|such as|like|including|for example)[,:]? `;
const ETC = String.raw`(?:,? (?:etc\.?|…|\.{3}))?`;
/** In brackets, after "such as", or after "generated files:" to the end of the sentence. */
const EXAMPLES = new RegExp(
  [
    String.raw` ?\((?:${FOR_EXAMPLE})?${SPANS}${ETC}\)`,
    `,? ${FOR_EXAMPLE}${SPANS}${ETC}`,
    String.raw`(?<=(?:edit|commit) [\w/ -]+ (?:files|outputs?|artifacts))(?::| —) ${SPANS}(?=\.?$)`,
  ].join("|"),
  "gi",
);
/** Stands between a noun and its examples, which follow with nothing between them. */
export const SUCH_AS = " such as ";

const LINK = /\[([^\]]+)\]\([^)]*\)/g;
const BRACKETS = / ?[(（]([^()（）]+)[)）]/g;
const NEGATIVE = "never|do not|don't|must not(?! be )|not|no|avoid|nunca|jamás|jamais|não|nicht|nie|niemals|keine?|pas";
const ADVISING =
  "always|use|prefer|only|just|simply|instead|we|it|they|this|that's|which|siempre|sempre|toujours|immer|sondern|usar?|utilise[rz]?|prefer[ei]\\w+";
const REASON =
  "because|since|as (?:it|they|this)|even|not even|so that|so (?=it|they|we|the)|no matter|regardless|to (?:avoid|prevent)|porque|ya que|ni siquiera|pois|weil";
export const GIVES_REASON = new RegExp(`^(?:${REASON}|it|they|this|that|these|those|which)\\b`, "i");
const BREAK = new RegExp(
  `(${[
    " ?[;；，。！：—–→] ?| -{1,2}>? |(?:[:!]|(?<!git add )\\.)(?: |$)",
    `,? (?:and|but|so|y|pero|mas|e|et|und) (?=(?:${NEGATIVE}|always|prefer)\\b)`,
    `, (?:(?:and|but|so) )?(?=(?:${NEGATIVE}|${ADVISING}|unless|except)\\b)`,
    `,? (?=(?:${REASON}|instead of|rather than)\\b)`,
    "(?<=`|npm|yarn|bun|uv|poetry) (?=(?:not|never) (?:`|npm|yarn|pip|bun))",
    "(?<=금지|[다요]), ",
  ].join("|")})`,
  "i",
);

function split(text: string, joint: string): Clause[] {
  const pieces = text.split(BREAK);
  return pieces.flatMap((piece, index) =>
    index % 2 === 0 && piece.trim() ? { text: piece.trim(), joint: pieces[index - 1]?.trim() ?? joint } : [],
  );
}

/** What stands in brackets follows the clause that holds it, which then reads on without it. */
export function clausesOf(sentence: string): Clause[] {
  const asides: string[] = [];
  const main = sentence
    .replace(LINK, "$1")
    .replace(EXAMPLES, (examples) => SUCH_AS + spansIn(examples).join(""))
    .replace(BRACKETS, (_, aside) => `\0${asides.push(aside) - 1}\0`);
  return split(main, "").flatMap(({ text, joint }) => {
    const pieces = text.split("\0");
    const inner = pieces.flatMap((piece, index) => (index % 2 ? split(asides[Number(piece)] ?? "", "(") : []));
    return [{ text: pieces.filter((_, index) => index % 2 === 0).join(""), joint }, ...inner];
  });
}
