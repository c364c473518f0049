/** The words that make a sentence a rule. */
import { mentions } from "./words.ts";

/** `\b` knows no accents, and a pattern with the class of all letters takes milliseconds to compile. */
const LETTER = "[a-zà-ÿ]";

const any = (...forms: string[]): string => `(?:${forms.join("|")})`;
const phrase = (source: string): RegExp => new RegExp(`(?<!${LETTER})${source}(?!${LETTER})`, "i");

/** A sentence with none of these is no rule in any language that we read. Most sentences end here. */
export const MAY_BE_RULE = new RegExp(
  any(
    String.raw`\b(?:never|don'?t|must|always|avoid|refrain|cannot|can't|shouldn't|nothing (?:in|under)|instead of|rather than)`,
    String.raw`(?:^|[^\w ] ?|\b(?:and|but|so|y|do|does|is|are|may|should|shall|can|will|what|things|p?npm|yarn|bun|uv|poetry) )not?\b|\bnot (?:allowed|permitted)`,
    String.raw`\b(?:ask|approv|permission|confirm|check with|sign-off|forbid|proh?ibi|banned|disallow|mandatory|non-negotiable|conventional)`,
    String.raw`\b(?:read-only|off.limits|^leave|^treat|hands off|out of|no circumstance|(?:start|begin)s? with|before (?:you )?(?:commit|merg|push)|characters|chars\b|only\b.* (?:may|can|should|allowed|request|told|tell|say|instruct))`,
    String.raw`\b(?:nunca|jam[aá]|siempre|debe|obligatori|e[nm] (?:vez|lugar)|n(?:ã|a\u0303)o|nie(?:mals)?\b|nicht|kein|verbot|untersagt|vermeid|(?:an)?statt|pas\b|au lieu|interdi|aucun)|[eé]vit[ae]|[\u1100-\u11ff\u3040-\ud7af]`,
  ),
  "i",
);

const CLAUSE_START = String.raw`(?<=^|[:;,(—–→] ?| - |\b(?:and|but|so|y|pero) )`;
export const ADDRESSEE = "(?:(?:please|you|we|claude|(?:the |ai )?agents?|(?:el |los )?agentes?) )?";
/** "No" is also English ("No mocks"), so the Spanish one needs a verb in the infinitive or the subjunctive after it. */
const SPANISH_ORDER = String.raw`(?=${LETTER}+[aei]r(?:l[oa]s?)?(?: |$|[.,)])|(?:hagas|uses|edites|modifiques|toques|leas|abras|subas|ejecutes|corras|borres|elimines|cambies|saltes|omitas|fuerces|descartes|incluyas|commitees|pushees|escribas|crees|añadas|agregues|importes|llames|instales|dejes|desactives)\b|force[- ]push|direct (?:push|commit))`;

/** Marks a prohibition in English or Spanish. A "never" has to open a clause: "the hook never runs" describes. */
export const FORBIDS = new RegExp(
  any(
    CLAUSE_START +
      ADDRESSEE +
      any(
        "(?:may|shall) (?:not|never)\\b",
        "(?:never|do not|don't|dont|mustn't)\\b",
        "(?:no|nunca|jamás) (?:se )?(?:debes?|deben|puedes|podés) ",
        `(?:nunca|jamás)(?!${LETTER})`,
        "(?:queda )?prohibido\\b",
        `no ${SPANISH_ORDER}`,
      ),
    "\\b(?:(?:must|should) (?:not|never)|(?:is|are) (?:forbidden|prohibited|not allowed)|están? prohibid[oa]s?)\\b",
  ),
  "i",
);
export const CONDITION = phrase("(?:if|when|whenever|while|unless|until|before|after|during|once|without|except)");
export const OBLIGATION = new RegExp(
  `${CLAUSE_START}${ADDRESSEE}(?:always|siempre)\\b|\\b(?:must|mandatory|non-negotiable|obligatori[oa]|debes?|deben)\\b`,
  "i",
);
export const EMPHASIS = phrase(
  "(?:never|always|must|forbidden|prohibited|mandatory|non-negotiable|nunca|jamás|siempre|prohibid[oa]s?|obligatori[oa])",
);
export const SHOUTING = /\b(?:NOT|NO|DON'T|IMPORTANTE?|CRITICAL)\b/;

/** The words between "unless" and "asks". With any other, as in "unless CI confirms", no person decides. */
export const BY_A_PERSON = String.raw`(?:(?:the|a|my|user(?:'s)?|explicit|human|maintainer|owner|operator|i|you|you're|you've|we|it|it's|they|is|are|has|have|been|otherwise|\w+ly) ){0,5}`;
const UNASKED = any(
  String.raw`without (?:[\w'-]+ ){0,4}?(?:asking|being (?:asked|told)|permission|approval|confirm(?:ation|ing)|consent|authori[sz]ation|sign-off|request|instructions?|discuss(?:ion|ing)|checking with|go-ahead|human review|explicit ask)`,
  `(?:unless|until) ${BY_A_PERSON}(?:ask(?:s|ed)?|request(?:s|ed)|told|tells?|says? so|instruct(?:s|ed)|direct(?:s|ed)|approve[sd]|confirm(?:s|ed)|authori[sz]e[sd])`,
);
/** Runs to the end of its clause, unless that goes on to an exception other than a person's word. */
const ASKING = new RegExp(
  `(?:^| )(?:${UNASKED}\\b(?! (?:gates?|steps?|dialogs?|flows?|prompts?|checks?|validation)\\b)(?!.* or (?!(?:explicit\\w* |being )?(?:ask|approv|request|instruct|confirm|permi|discuss|authori|told|direct))).*|(?:automatically|on your own)$|^(?:always )?ask (?:me |the user )?first$)`,
  "i",
);
/** Where a clause starts to say that a person may allow it: "without asking". -1 if it does not. */
export const askingAt = (clause: string): number =>
  mentions(clause, "without unless until automatically own first") ? clause.search(ASKING) : -1;

/** An item that says by itself whether to do the thing. */
export const OWN_MOOD = /^(?:never|do not|don't|no|avoid|always|do|nunca|jamás|siempre|prohibido)(?![a-zà-ÿ])/i;
/** Says what to do in place of what is forbidden. */
export const ADVICE =
  /^(?:instead(?! of|:$)|(?:always |only |just |simply |we )?(?:use|run|write|call|import|go through)|prefer|fix|usa|usar)\b/i;
/** Opens an order to the agent. */
export const ORDER =
  /^(?:(?:you|we|claude|agents?) |always|use|keep|make|ensure|create|open|work|store|put|run|write|prefer|follow|branch|commit|stage|ask|check|read|add|set|load|fix|edit|start|verify|review|treat|push)\b/i;
/** Says that a file is made by a tool, so that the ban is on editing it by hand. */
export const BY_A_TOOL =
  /by hand|hand-edit|manual|direct|gener|overwrit|lock|go\.sum|\.snap|mirror|\bsync|compiled|build|a mano|diret|direkt|à la main|手动|手動|直接|生成|직접|생성/i;
