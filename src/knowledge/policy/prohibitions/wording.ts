/** How people word rules, in English and Spanish. */

/** `\b` knows no accents, and a pattern with the class of all letters takes milliseconds to compile. */
const LETTER = "[a-zà-ÿ]";

const any = (...forms: string[]): string => `(?:${forms.join("|")})`;
const phrase = (source: string, flags = ""): RegExp => new RegExp(`(?<!${LETTER})${source}(?!${LETTER})`, `i${flags}`);

const CLAUSE_START = String.raw`(?<=^|[:;,(—–→] ?| - |\b(?:and|but|so|y|pero) )`;
const ADDRESSEE = "(?:(?:please|you|we|claude|(?:the |ai )?agents?|(?:el |los )?agentes?) )?";
/** "No" is also English ("No mocks"), so the Spanish one needs a verb in the infinitive or the subjunctive after it. */
const SPANISH_ORDER = String.raw`(?=${LETTER}+[aei]r(?:l[oa]s?)?(?: |$|[.,)])|(?:hagas|uses|edites|modifiques|toques|leas|abras|subas|ejecutes|corras|borres|elimines|cambies|saltes|omitas|fuerces|descartes|incluyas|commitees|pushees|escribas|crees|añadas|agregues|importes|llames|instales|dejes|desactives)\b|force[- ]push|direct (?:push|commit))`;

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
  "(?<=` )automatically(?=[.!]?$)",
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
/** "Hook scripts must be quick and never call …": the negation shares the subject, which is not the agent. */
export const OTHER_SUBJECT =
  /(?:^|[:;—–] ?)(?!(?:[\w'-]+ ){0,3}(?:you|we|i|claude|agents?|assistants?|contributors?)\b|(?:always|use|keep|make|ensure|never|do)\b)(?:[\w`'-]+ ){1,5}(?:must|should|shall|may|can|are|need to|have to) [^:;—–]*\b(?:and|but) $/i;
export const REASON = / [—–-] (?!unless|except|salvo|excepto)|\b(?:because|since|even (?:if|when)|porque|ya que)\b/i;
/** Brackets in the middle of a clause, which goes on after them. */
export const ASIDE = /(?<=`) \((?:or|and|e\.g\.) (?:`[^`]*`|[^`()])*\)(?= [a-z])/g;
/** What may stand before a ban on some code and leave it general: a label, advice, or another ban. */
export const SETS_NO_TOPIC =
  /^$|^[\p{L}\d &/-]{1,30}: $|^\p{L}+(?: \p{L}+)? [—–-] $|^(?:[\p{L} ]{1,30}: )?(?:(?:always |siempre )?(?:use|prefer|usa|usar)\b(?!.* (?:for|in|on|para|en) )|never|do not|don't|nunca)/iu;
export const CLAUSE_END =
  /\s?[—–;(→]| -{1,2} |\)?[.!):](?:\s|$)|,? (?:because|since|as (?:it|they|this)|instead|porque|ya que|even|not even|ni siquiera)\b|,(?: and| y)? (?:always|use|prefer|we|it|they|only|never|do not|don't|siempre|usar?|nunca|no)\b| (?:and|y) (?:never|do not|don't|nunca|no)\b/i;
export const EXCEPTION = /^[\s—–;(,-]*(?:unless|except|salvo|excepto|that|which|in|on|en)\b/i;

/** After a clause that brackets cut short: "Never use assertions (`!`) on refs" goes on to limit itself. */
export const LIMIT_AFTER_BRACKETS = /^ ?\((?:`[^`]*`|[^`()])*\) (?:on|in|inside|for|with|against|that|en|para)\b/i;
/** "No `window.ethereum`: it is not available here" tells what is missing, and forbids nothing. */
export const ABSENCE = /(?:\bnot|n't) (?:available|exist|implemented)\b|\bunavailable\b/i;

/** A heading or label whose list is of things not to do. */
export const FORBIDDING_LABEL = new RegExp(
  `^(?:(?:you |claude )?(?:must |should )?(?:never|do not|don'?ts?|must not|avoid)(?: do)?(?: (?:this|these|the following|any of these))?|(?:what |things )?(?:not to do|to never do|never to do)|(?:strictly )?(?:forbidden|prohibited|banned)(?: (?:actions|commands|operations|patterns|practices))?|(?<spanish>(?:lo que |qué )?(?:nunca|no)(?: debes)?(?: hacer| hagas)?|(?:acciones |comandos )?prohibid[oa]s?|prohibiciones))(?<unasked> ${ASKING}${OF_WHOM})?:?$`,
  "i",
);
/** A label whose list is of things that need approval. */
export const ASKING_LABEL = /^(?:ask (?:first|before(?: doing)?)|(?:requires?|needs?) approval):?$/i;
/** Another sentence of the paragraph makes an exception. */
export const EXCEPTION_NEARBY =
  /\b(?:exceptions?:|(?:sole|only|one) exception|unless|except (?!:)|(?:is|are) (?:fine|ok|okay|acceptable|allowed|permitted) (?:in|for|when|if|only))/i;
/** A sentence that says what to do in place of the one beside it. */
export const ADVICE = /^(?:instead|(?:always |only )?(?:use|run|write|call)|prefer|fix|usa|usar)\b/i;
/** A label whose verb takes its objects from the list below it, such as "Never commit:". */
export const VERB_LABEL =
  /^(?<lead>(?:never|do not|don't|nunca|jamás|no) (?:hacer commit de|[a-zà-ÿ]+(?: (?:or|ni) [a-zà-ÿ]+)?(?: to)?))(?: (?:these|the following|any of these|esto|estos|lo siguiente))?(?: files| archivos)?:?$/i;
/** An item that says by itself whether to do the thing. */
export const OWN_MOOD = /^(?:never|do not|don't|no|always|do|nunca|jamás|siempre|prohibido)(?![a-zà-ÿ])/i;
/** A heading under which rules are about all of the code, or all that is in one language or in tests. */
export const GENERAL_HEADING =
  /rule|regla|regra|regel|règle|convention|convenci|style|estilo|standard|guideline|principle|practice|pattern|quality|constraint|boundar|important|critical|general|never|don'?t|do not|avoid|forbidden|prohibi|gotcha|pitfall|notes|cod(?:e|ing)\b|security|logging|test|typescript|javascript|python|rust|\bgo\b|java|kotlin|ruby|php|[\u3040-\ud7af]/i;
/** A heading or label that limits what stands under it to some occasions, or makes it a sample. */
export const SCOPING_LABEL =
  /^(?:if|when|while|during|before|after|in|on|si|cuando|mientras|durante|antes|en)\b|\b(?:examples?|ejemplos?|(?:plan|review|read-only) mode|modo [a-zà-ÿ]+)\b/i;
/** The lease is named as one more thing that is forbidden. */
export const LEASE_TOO =
  /(?:even|includ(?:es|ing)|nor|\bor|\bni|siquiera|tampoco|incluido|\(|\/) ?(?:with |con )?`?(?:git push )?--force-with-lease/i;
