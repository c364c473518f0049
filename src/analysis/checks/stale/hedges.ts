import { memoize } from "../../../host/lazy.ts";
import type { Block } from "../../../syntax/markdown/blocks.ts";
import type { Markdown } from "../../../syntax/markdown/markdown.ts";
import { introOf, sentencesIn, withoutMarkup } from "../../../syntax/markdown/sentences.ts";

/** Why a text may name what does not exist, and be right. A `sample` is an example that only shows a form. */
export type Hedge = Absence | "conditional" | "example" | "sample" | "created" | "written" | "unread";
type Absence = "gone" | "optional" | "elsewhere" | "negated";

/** `close`: the wording is about the name itself. `far`: it is only in the same sentence, or in a heading above. */
export type Hedges = ReadonlyMap<Hedge, "close" | "far">;

// Latin letters are spelt out: a caseless `\p{L}` takes six times as long to compile.
const words = (...sources: string[]): RegExp => new RegExp(`(?<![a-zà-ÿ-])(?:${sources.join("|")})(?![a-zà-ÿ])`, "i");

/** English and Spanish, then the commonest words of French, Portuguese and German. */
const WORDING: readonly (readonly [Hedge, RegExp])[] = [
  [
    "gone",
    words(
      "removed|deleted|no longer|formerly|originally|previous(?:ly)?|used to (?:be|live)|renamed|rename (?:from|of)|moved|migrated|replace[sd]|legacy|deprecated|obsolete|retired|extracted to|(?:promoted|extracted|split|ported|merged) (?:from|out of)|old|former|gone|dropped|was|were|archived|superseded|historical|(?:is|remains) (?:only )?an? (?:read|legacy|compatibility) fallback|(?:does|do)(?: not|n't) exist|changelog|eliminad[oa]s?|eliminó|borrad[oa]s?|ya no|antigu[oa]s?|viej[oa]s?|obsolet[oa]s?|renombrad[oa]s?|movid[oa]s?|reemplaza[a-zà-ÿ]*|no (?:hay|existen?)|era",
      "supprim[a-zà-ÿ]+|anciens?|anciennes?|removid[oa]s?|antig[oa]s?|entfernt|gelöscht|veraltet",
    ),
  ],
  [
    "optional",
    words(
      "if(?: [a-zà-ÿ']+){0,4} (?:present|available|any|has|have|uses?|found|missing|absent|needed|applicable|there)|exists?|when (?:present|available)|where (?:present|available)|optional(?:ly)?|or (?:similar|equivalent)|planned|future(?! work)|not yet|not (?:started|implemented|built)|coming soon|will (?:be|live|have)|todo:|tbd|proposed|git-?ignored|untracked|one-off|throwaway|local[- ]only|not (?:committed|tracked)|look for|check for|si(?: [a-zà-ÿ]+){0,3} (?:hay|tienen?|usan?|están?|aplica|falta)|existen?|opcional(?:es)?|futur[oa]s?|pendientes?|todavía no|aún no",
      "optionnel(?:le)?s?|existir|houver|se disponível|si disponible|vorhanden|existiert",
    ),
  ],
  // The condition may be about the name, or about anything else.
  ["conditional", words("if(?! you| the user)|si")],
  [
    "example",
    words(
      "e\\.g|eg|examples?|for instance|such as|like|samples?|say|suppose|imagine|typically|usually|might|could|ejemplos?|p\\. ?ej|ej|tales como|good|bad|wrong|correct|incorrect|naming|named (?:by|after)|nomenclatura",
      "exemples?|exemplos?|ex(?= ?[.:])|beispiele?|z\\. ?B",
    ),
  ],
  [
    "elsewhere",
    words(
      "(?:separate|another|other|sibling|external|upstream|that|their|target|user's|consumer|downstream) (?:[a-zà-ÿ-]+ )?(?:repo(?:sitory|sitories|s)?|projects?)|upstream|on the server|(?:in|inside) the container|otro (?:repo(?:sitorio)?|proyecto)|en el servidor",
    ),
  ],
  [
    "created",
    words(
      "creat(?:e[sd]?|ing)|new|scaffold(?:s|ed)?|generat(?:e[sd]?|ing)|mkdir|clone|crea(?:r|d[oa]s?)?|nuev[oa]s?|genera(?:r|d[oa]s?)?",
      "cré(?:er|e|ez|ée?)|génér(?:er|e|ée?)|cri(?:ar|e|a|ad[oa])|ger(?:ar|e|ad[oa])|erstell[a-zà-ÿ]+|anlegen",
    ),
  ],
  [
    "written",
    words(
      "writ(?:e|es|ten|ing)|sav(?:e[sd]?|ing)|outputs?|produces?|emits?|add|append|put|place|(?:go(?:es)?|belongs?)(?= (?:in|into|under)\\b)|stores?|stored|record|log|document(?= (?:[a-zà-ÿ]+ )?in\\b)|copy|move|extract|keep|maintain|persist(?:s|ed)?|escrib(?:e|ir)|guard(?:a|ar|an|ad[oa]s?)|salida|añad(?:e|ir)|agreg(?:a|ar)|registra(?:r)?",
      "sauvegard[a-zà-ÿ]+|écri(?:re|s|t)|documenter|ajouter|salv(?:ar|e)|escrev(?:er|a)|saída|sortie|ausgabe|speicher(?:n|e)|schreiben?",
    ),
  ],
  // Only the commonest words are known in these scripts, so any other hedge would go unseen.
  ["example", /例[:：え如子]|命名|示例|예시|예:|[пП]ример/],
  ["written", /出力|作成|生成|保存|输出|輸出|创建|写入|생성|출력|저장|작성|[сС]озда|[сС]охран/],
  ["gone", /削除|廃止|删除|移除|废弃|旧|삭제|제거|[уУ]дал[её]н/],
  [
    "unread",
    /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Hangul}\p{Script=Cyrillic}\p{Script=Thai}\p{Script=Arabic}]/u,
  ],
];
/** It counts only before the name, and in its clause: "use `a`, not `b`" relies on `a`. */
const NEGATED =
  /(?<![a-zà-ÿ])(?:never|not|no|don't|avoids?|instead(?= of| ?[—–])|rather than|nunca|jamás|ni|sin|evitar?|en (?:vez|lugar) de)(?![a-zà-ÿ])([^;—–]{0,80}|\s*[—–]\s*`?)$/i;
/** Between a negation and a name, these show that the name exists: "never edit `a`", "no ORM, queries are in `b`". */
const TAKES_FOR_GRANTED =
  /\)|\w, \w+ \w|\b(?:edit|modif|touch|chang|delet|remov|duplicat|repeat|toque|tocar|borr)|\band (?:use|see|read|run)\b/i;
/** What stands before one of these is about something else: "never guess; read `a`", "don't log, use `b`". */
const NEW_CLAUSE =
  /^.*(?:[;|]|: (?=(?:[a-z]+ ){3})|[—–](?!\s*`?$)| - |[,:(] *(?:use|see|read|call|run|prefer|follow|check|edit|update|always|only|but|so|then|usa|ver|lee)\b|\b(?:unless|without|because|until|forget|skip|bypass)\b)/is;
/** These describe a file that exists at least as often as they excuse one that does not. */
const AMBIGUOUS = words(
  "legacy|deprecated|old|was|were|previous|replaces|could|might|usually|typically|good|correct|antigu[oa]s?|if (?:needed|applicable)|exists? (?:solely|only|to|because|so)",
);
/** After a name, only these can still be about it: "`a.ts` was removed", "`b.ts` (optional)". */
const MAY_FOLLOW: readonly Hedge[] = ["gone", "optional", "elsewhere"];
const IS_MADE = /^\W*(?:is |are |will be |gets )?(?:auto-?)?(?:created|generated|new\))/i;
const NAMING = /\bnaming\b|\bnames? (?:should|must|are|is)\b/i;
const MARKED_WRONG = /[❌✗🚫]/u;

/**
 * Signs that are close hedges whatever the wording, by the text that each is tried on. `lead` is the sentence up to the
 * name, `before` the page up to its block or table, `rest` starts at the name, and `comments` are those of a code block.
 */
const MARKS: readonly (readonly [Hedge, "lead" | "before" | "rest" | "header" | "headings" | "comments", RegExp])[] = [
  // An entry of a log, or a section that is one.
  ["gone", "lead", /^(?:Added |\W*20\d\d-\d\d-\d\d\W)/],
  [
    "gone",
    "headings",
    /\b(?:change ?log|(?:version|release|revision|change) history|release notes|historial de (?:cambios|versiones))\W*(?:$|\()|^\W*obsolete\b|\brecent (?:updates|changes)\b|\((?:already )?(?:fixed|resolved)\b|\b(?:built|done|completed|fixed|shipped|changed) (?:in )?(?:this|last) session\b|\((?:completed|finished|done)\b[^)]*\b20\d\d\)/im,
  ],
  // A later step of a list that starts "Clone the plugin's repository". "Clone the repository" means this one.
  ["elsewhere", "before", /(?:^|\n)\d\. Clone (?:the|an?|your) (?!git |project)[\w'-]+ repo.*(?:\r?\n.+)+$/],
  ["elsewhere", "rest", /^[^`\n]*` there\b/],
  ["elsewhere", "header", /(?:^|\|)[ *]*(?:repo(?:sitor(?:y|io))?|project|proyecto)s?[ *]*(?:\||$)/i],
  // Git keeps no empty folder.
  ["optional", "comments", /\bempty\)?\s*$/i],
  // A command that does not mind if the name is missing.
  ["optional", "rest", /^[^\n`]*(?:2> ?\/dev\/null|\|\| (?:true|echo))/],
  // Inside quotation marks; in a table under "Example" and perhaps a caption; in a form such as `src/  # [Purpose]`.
  ["sample", "lead", /(?:^|[\s(])["“«](?:[^"”»]*\s)?`$|(?:^|[\s(])["“«][^"”»]*(?:\s|\]\()$/],
  ["sample", "before", /\n[^\w\n]*examples?[^\w\n]*\n\s*(?:[^|\s].*\r?\n\s*)?\|$/i],
  ["sample", "comments", /# +\[[A-Z][a-z]/],
  // After a rule on how to name things.
  ["sample", "lead", /\bnames (?:use|match|follow)\b|\bname \w+ \w+ (?:with|after|by)\b|\b(?:pre|suf)fix:/i],
  ["sample", "before", /\bnaming:.*(?:\r?\n+[-*] .*)+$/i],
  ["example", "comments", /^\s*\/\/ *Example: /],
  // What the reader is told to take out may well be gone.
  ["gone", "lead", /(?:^|\| *)Remove[ ,`]*$/],
  [
    "elsewhere",
    "lead",
    /\b(?:in|into|to) (?:the )?(?:user|consumer|downstream|target)(?:'?s'?)? (?:projects?|repos?)\b/i,
  ],
  ["negated", "lead", MARKED_WRONG],
  ["negated", "comments", MARKED_WRONG],
  ["negated", "comments", /(?:#|\/\/) *(?:(?:bad|wrong|don't|never|avoid)\b|(?:before|old) *(?:[:(]|$))/i],
];

/** Two plain words around a slash, as in "create/modify", are prose. */
const NAME = /`[^`]*`|\]\([^)]*\)|(?:[\w.-]{1,80}\/[\w-]{0,80}(?:\/|\.\w)|\.[\w.-]{1,80}\/)[\w./-]*/g;

const withoutNames = (text: string): string => text.replace(NAME, " ");
const hedgesIn = (text: string): Hedge[] => {
  const prose = withoutNames(text);
  return WORDING.filter(([, pattern]) => pattern.test(prose)).map(([hedge]) => hedge);
};

const hedgesOfLabel = memoize((label: Block): Hedge[] => {
  const text =
    withoutMarkup(label.text.slice(-300))
      .split(/\. (?=\p{Lu})/u)
      .at(-1) ?? "";
  const forbids =
    /^(?:(?:you )?(?:must not|never)|do not|don't|avoid|anti-?patterns?|nunca|no )/i.test(text) ||
    MARKED_WRONG.test(label.text);
  return [...hedgesIn(text), ...(forbids ? ["negated" as const] : [])];
});

/** A fence inside a Markdown sample closes the sample early, so what follows may be its rest and not instructions. */
const holdsFence = ({ language = "", text }: Block): boolean =>
  /^(?:md|markdown)$/.test(language) && (text.match(/^[ \t]*```/gm)?.length ?? 0) % 2 === 1;

/** A block that opens with the page's next heading began at a fence that was meant to close, so what follows is inside out. */
const isInsideOut = (markdown: Markdown, { language, start }: Block): boolean =>
  language === "" &&
  /\n\r?\n$/.test(markdown.text.slice(Math.max(0, start - 3), start)) &&
  /^(?:---\s+)?#{2,} /.test(markdown.text.slice(start, start + 20));

const readerOf = memoize((markdown: Markdown) => ({
  sentences: memoize((block: Block) => sentencesIn(markdown, block)),
  samplesFrom: markdown.blocks.find((block) => holdsFence(block) || isInsideOut(markdown, block))?.start ?? Infinity,
  before: new Map(markdown.blocks.map((block, index) => [block, markdown.blocks[index - 1]])),
}));

/** In a code block: the comments on the line and above it. */
function commentsAround(block: Block, offset: number): string {
  const at = offset - block.start;
  const lines = block.text
    .slice(Math.max(0, at - 400), at)
    .split("\n")
    .slice(-4);
  const rest = /.*/.exec(block.text.slice(at, at + 300))?.[0] ?? "";
  return [lines.findLast((line) => /^\s*(?:#|\/\/)/.test(line)), /(?:#|←| \(| \/\/|--? ).*/.exec(rest)?.[0]].join(" ");
}

const wordsIn = (text: string): string[] =>
  withoutNames(text)
    .split(/\s+/)
    .filter((word) => /\p{L}/u.test(word));
const plainHedgesIn = (text: string): Hedge[] => hedgesIn(text.replace(new RegExp(AMBIGUOUS, "gi"), ""));

/** The hedges of the few words on each side of a name. `lead` ends where the name starts, and `rest` starts there. */
function closeHedges(lead: string, rest: string): Hedge[] {
  const clause = withoutNames(lead).replace(NEW_CLAUSE, "");
  const before = wordsIn(clause).slice(-7).join(" ");
  const following = rest.replace(lead.split("`").length % 2 === 0 ? /^[^`]*`/ : /^\S*/, "");
  // In "`a.ts`: lists the removed users", the description is of what the file does.
  const isDescription = /^[*\s]*[:|—–#-]/.test(following);
  const after = wordsIn(following.split(";")[0] ?? "")
    .slice(0, isDescription ? 2 : 8)
    .join(" ");
  const between = NEGATED.exec(before)?.[1];
  const isNegated = between !== undefined && !TAKES_FOR_GRANTED.test(between);
  return [
    ...plainHedgesIn(before),
    ...plainHedgesIn(after).filter((hedge) => MAY_FOLLOW.includes(hedge)),
    ...(IS_MADE.test(following) ? ["created" as const] : []),
    ...(isNegated ? ["negated" as const] : []),
  ];
}

/** The hedges in the sentence at `offset`, and in what introduces it: a label, a table's head, its headings. */
export function hedgesAt(markdown: Markdown, block: Block, offset: number): Hedges {
  const { sentences, before, samplesFrom } = readerOf(markdown);
  const [close, far]: [Hedge[], Hedge[]] = [[], []];
  const isCode = block.kind === "code";
  const previous = before.get(block);
  // Under "Don't", an item may go on to say what to do.
  const turnsAway =
    !isCode && /[,:;(—–] *(?:use|see|prefer)\b/.test(markdown.text.slice(block.start, offset).slice(-80));
  for (const label of [introOf(block), block.header, block.heading, isCode && previous?.kind !== "code" && previous]) {
    if (!label || label.depth === 1) continue;
    const hedges = hedgesOfLabel(label).filter((hedge) => hedge !== "negated" || !turnsAway);
    far.push(...hedges);
    // A short label, such as "Removed:", says nothing else.
    if (wordsIn(label.text.slice(0, 200)).length <= 4)
      close.push(...plainHedgesIn(label.text.slice(0, 200)), ...hedges.filter((hedge) => hedge === "negated"));
  }
  const headings: Block[] = [];
  for (let above = block.heading; above && above.depth !== 1; above = above.heading) headings.push(above);
  if (headings.flatMap(hedgesOfLabel).includes("example")) far.push("example");
  if (offset > samplesFrom) close.push("example");

  const sentence = isCode ? undefined : sentences(block).find((one) => one.end > offset);
  const lead = markdown.text.slice(Math.max(sentence?.start ?? offset, offset - 300), offset);
  const comments = isCode ? commentsAround(block, offset) : "";
  if (NEGATED.test(comments + withoutNames(lead))) far.push("negated");
  if (isCode) {
    far.push(...hedgesIn(comments));
    close.push(...plainHedgesIn(comments).filter((hedge) => MAY_FOLLOW.includes(hedge)));
  } else {
    const { text = "", end = offset } = (block.kind === "row" ? block : sentence) ?? {};
    far.push(...hedgesIn(text.slice(0, 1000)));
    close.push(...closeHedges(lead, markdown.text.slice(offset, Math.min(end, offset + 300))));
  }

  const { start } = block.header ?? block;
  const around = {
    lead: withoutNames(lead),
    before: markdown.text.slice(Math.max(0, start - 400), start + 1),
    rest: markdown.text.slice(offset, offset + 200),
    header: block.header?.text,
    headings: headings.map(({ text }) => text).join("\n"),
    comments,
  };
  for (const [hedge, where, mark] of MARKS) if (around[where] && mark.test(around[where])) close.push(hedge);
  // An example of how to name things is a sample too.
  for (const hedges of [close, far]) {
    if (hedges.includes("sample")) hedges.push("example");
    else if (hedges.includes("example") && NAMING.test(`${block.heading?.text} ${block.text}`)) hedges.push("sample");
  }
  return new Map([...far.map((hedge) => [hedge, "far"] as const), ...close.map((hedge) => [hedge, "close"] as const)]);
}
