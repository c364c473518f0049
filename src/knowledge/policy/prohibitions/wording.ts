/** How people word rules, in English and Spanish. */

/** `\b` knows no accents, and a pattern with the class of all letters takes milliseconds to compile. */
const LETTER = "[a-zà-ÿ]";

const any = (...forms: string[]): string => `(?:${forms.join("|")})`;
const phrase = (source: string, flags = ""): RegExp => new RegExp(`(?<!${LETTER})${source}(?!${LETTER})`, `i${flags}`);

const CLAUSE_START = String.raw`(?<=^|[:;,(—–→] ?| - |\b(?:and|but|so|y|pero) )`;
const ADDRESSEE = "(?:(?:please|you|we|claude|(?:the |ai )?agents?|(?:el |los )?agentes?) )?";
/** "No" is also English ("No mocks"), so the Spanish one needs a verb in the infinitive or the subjunctive after it. */
const SPANISH_ORDER = String.raw`(?=${LETTER}+[aei]r(?:l[oa]s?)?(?: |$|[.,)])|(?:hagas|uses|edites|modifiques|toques|leas|abras|subas|ejecutes|corras|borres|elimines|cambies|saltes|omitas|fuerces|descartes|incluyas|commitees|pushees|escribas|crees|añadas|agregues)\b|force[- ]push|direct (?:push|commit))`;

/** What comes before the verb of a prohibition. It opens a clause: "the hook never runs" describes. */
export const NEGATION = new RegExp(
  CLAUSE_START +
    ADDRESSEE +
    any(
      "(?:must|should|may|shall) (?:not|never)(?: ever)?\\b",
      "(?:never|do not|don't|dont|mustn't)(?:,? ever)?\\b",
      "(?:are|is) not allowed to\\b",
      "(?:no|nunca|jamás) (?:se )?(?:debes?|deben|puedes|podés) ",
      `(?:nunca|jamás)(?!${LETTER})`,
      "(?:está |queda )?prohibido\\b",
      `no ${SPANISH_ORDER}`,
    ),
  "gi",
);

export const PASSIVE_BAN =
  /^(?<subject>(?:the |files (?:in|under) )?`[^`]+`(?: files?| folder| directory)?|secrets|credentials) (?:must|should) (?:not|never) be (?<verb>committed|edited|modified|changed|read|deleted)(?<rest>.*)/i;
/** "Direct pushes to main are forbidden." */
export const NOUN_BAN =
  /^(?:(?:los|el) )?(?<deed>[^:;,]+?) (?:(?:is|are) (?:forbidden|prohibited|not allowed)|están? prohibid[oa]s?)[.!]?$/i;
/** It reads as a condition, but `--no-verify` has no other occasion. */
export const ON_COMMITTING = /(?<=--no-verify`?(?: flag)?) (?:when|while) (?:committing|pushing)(?: code| changes)?/i;
export const FORBIDS_ELSEWHERE = phrase(
  any(
    "(?:must|should) (?:not|never)",
    "(?:is|are) (?:forbidden|prohibited|not allowed)",
    "(?:está|están) prohibid[oa]s?",
  ),
);
export const OBLIGATION = new RegExp(
  `${CLAUSE_START}${ADDRESSEE}(?:always|siempre)\\b|\\b(?:must|mandatory|non-negotiable|obligatori[oa]|debes?|deben)\\b`,
  "i",
);
export const EMPHASIS = phrase(
  "(?:never|always|must|forbidden|prohibited|mandatory|non-negotiable|nunca|jamás|siempre|prohibid[oa]s?|obligatori[oa])",
);
export const SHOUTING = /\b(?:NOT|NO|DON'T|IMPORTANTE?|CRITICAL)\b/;

const ASKING = any(
  `(?:without|sin) (?:[a-zà-ÿ']+ ){0,4}?(?:asking|being (?:asked|told)|permission|approval|confirm(?:ation|ing)|consent|authori[sz]ation|sign-off|request|instruction|preguntar(?:me|le)?|permiso|confirma(?:r|ción)|autorización|aprobación|consultar(?:me|lo)?|avisar|pida)`,
  `(?:unless|until) (?:[a-zà-ÿ']+ ){0,4}?(?:ask(?:s|ed)?|request(?:s|ed)|told|tells?|instruct(?:s|ed)|approve[sd]|confirm(?:s|ed))`,
  `(?:salvo|a menos) que (?:${LETTER}+ ){0,4}?(?:pida|indique|solicite|autorice)`,
);
const OF_WHOM =
  "(?: (?:first|explicitly|for|it|to|do|so|you|me|from|by|the|user|a|human|antes|primero|previ[oa]|expl[ií]cit[oa]|explícitamente|expres[oa]|del?|al|usuario))*";
export const WITHOUT_ASKING = phrase(`${ASKING}${OF_WHOM}`);

export const CONDITION = phrase(
  "(?:if|when|whenever|while|unless|until|before|after|during|once|without|except|si|cuando|mientras|salvo|excepto|hasta|antes|después|durante|sin|a menos)",
);
/** Words before the negation that say where it applies. */
export const SETTING = /^(?:in|on|for|inside|within|as|to|en|para|dentro|al)\b/i;
export const REASON = / [—–-] (?!unless|except|salvo|excepto)|\b(?:because|since|porque|ya que)\b/i;
export const CLAUSE_END =
  /\s?[—–;(→]| -{1,2} |[.!):](?:\s|$)|,? (?:because|since|as (?:it|they|this)|instead|porque|ya que|even|not even|ni siquiera)\b|,(?: and| y)? (?:always|use|it|they|only|never|do not|don't|siempre|usar?|nunca|no)\b| (?:and|y) (?:never|do not|don't|nunca|no)\b/i;
export const EXCEPTION = /^[\s—–;(,-]*(?:unless|except|salvo|excepto|that|which|in|on|en)\b/i;

/** A heading or label whose list is of things not to do. */
export const FORBIDDING_LABEL = new RegExp(
  `^(?:(?:you |claude )?(?:must |should )?(?:never|do not|don'?ts?|must not)(?: do)?(?: (?:this|these|the following|any of these))?|(?:what |things )?(?:not to do|to never do|never to do)|(?:strictly )?(?:forbidden|prohibited)(?: (?:actions|commands|operations))?|(?<spanish>(?:lo que |qué )?(?:nunca|no)(?: debes)?(?: hacer| hagas)?|(?:acciones |comandos )?prohibid[oa]s?|prohibiciones))(?<unasked> ${ASKING}${OF_WHOM})?:?$`,
  "i",
);
/** A label whose verb takes its objects from the list below it, such as "Never commit:". */
export const VERB_LABEL =
  /^(?<lead>(?:never|do not|don't|nunca|jamás|no) (?:hacer commit de|[a-zà-ÿ]+(?: (?:or|ni) [a-zà-ÿ]+)?(?: to)?))(?: (?:these|the following|any of these|esto|estos|lo siguiente))?(?: files| archivos)?:?$/i;
/** An item that says by itself whether to do the thing. */
export const OWN_MOOD = /^(?:never|do not|don't|no|always|do|nunca|jamás|siempre|prohibido)(?![a-zà-ÿ])/i;
/** A heading or label that limits what stands under it to some occasions, or makes it a sample. */
export const SCOPING_LABEL =
  /^(?:if|when|while|during|before|after|in|on|si|cuando|mientras|durante|antes|en)\b|\b(?:examples?|ejemplos?|(?:plan|review|read-only) mode|modo [a-zà-ÿ]+)\b/i;
/** The lease is named as one more thing that is forbidden. */
export const LEASE_TOO =
  /(?:even|includ(?:es|ing)|nor|\bor|\bni|siquiera|tampoco|incluido|\(|\/) ?(?:with |con )?`?(?:git push )?--force-with-lease/i;
