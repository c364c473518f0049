import type { Place } from "../../syntax/formats/place.ts";
import type { Block } from "../../syntax/markdown/blocks.ts";
import type { Markdown } from "../../syntax/markdown/markdown.ts";
import { introOf, plainText, type Sentence, sentencesOf } from "../../syntax/markdown/sentences.ts";
import type { EffectPattern } from "./policy.ts";
import { forbiddenEffects } from "./prohibitions/phrase.ts";
import * as words from "./prohibitions/wording.ts";

/** A sentence of an instruction file that the agent is meant to obey, in English or Spanish. */
export interface Directive {
  readonly at: Place;
  /** On one line, without emphasis. An item under "Never:" has that word put before it. */
  readonly sentence: string;
  readonly kind: "prohibition" | "obligation";
  /** It says never, always or must, or shouts; a plain "do not" is not emphatic. */
  readonly emphatic: boolean;
  /** What it forbids outright. Empty, with `ask`, for a sentence that is conditional or maps to no effect. */
  readonly deny: readonly EffectPattern[];
  /** What it forbids "without asking". */
  readonly ask: readonly EffectPattern[];
  /** Whether `deny` and `ask` hold all that it forbids. "Never commit secrets or customer data" has only the secrets. */
  readonly isWhole: boolean;
  readonly block: Block;
}

type Effects = Pick<Directive, "deny" | "ask" | "isWhole">;
const NO_EFFECTS: Effects = { deny: [], ask: [], isWhole: false };

/** Code is hidden from the wording patterns, at the same length, so that offsets still hold. */
const withoutCode = (text: string): string => text.replace(/`[^`]*`/g, (span) => `\`${"x".repeat(span.length - 2)}\``);

/** An item under "Never:" reads as that word and the item. So does one under "Never commit:", if it then has an effect. */
function wholeText({ text, block, start }: Sentence, folder: string): string {
  const intro = start === block.start ? introOf(block) : undefined;
  if (!intro || words.OWN_MOOD.test(text)) return text;
  const above = plainText(intro.text);
  const label = words.FORBIDDING_LABEL.exec(above);
  if (label) {
    const { spanish, unasked = "" } = label.groups ?? {};
    return `${spanish ? "Nunca" : "Never"}${unasked}: ${text}`;
  }
  const lead = words.VERB_LABEL.exec(above)?.groups?.lead;
  const joined = lead && `${lead} ${text}`;
  return joined && mapsToEffect(effectsIn(joined, block.text, folder)) ? joined : text;
}

/** Headings, and lines that introduce a list, a table or code. What they are about stands below them. */
function labelsIn({ blocks }: Markdown): Set<Block> {
  const leadsOn = (block: Block, next?: Block): boolean =>
    next !== undefined &&
    (introOf(next) === block ||
      (block.kind === "paragraph" &&
        next.kind !== "paragraph" &&
        next.kind !== "heading" &&
        !/[.!][*_]*$/.test(block.text)));
  return new Set(blocks.filter((block, index) => block.kind === "heading" || leadsOn(block, blocks[index + 1])));
}

/** "Never commit" over a list of secrets does not forbid every commit. */
function asLabel({ deny, ask, isWhole }: Effects): Effects {
  const named = deny.filter(
    (pattern) => !["commit", "push"].includes(pattern.effect) || Object.keys(pattern).length > 1,
  );
  return { deny: named, ask, isWhole: isWhole && named.length === deny.length };
}

function appliesSometimes(block: Block): boolean {
  return [introOf(block), block.heading].some((above) => above && words.SCOPING_LABEL.test(plainText(above.text)));
}

/** "`dist/` is generated (never edit)": the path that opens the sentence stands for a missing object. */
const subjectOf = (before: string): string | undefined => /^`[^`]+`(?:, `[^`]+`)*(?=[^`]*$| [—–:-])/.exec(before)?.[0];

const LEASE = "--force-with-lease";

/** "Never force-push. Use `--force-with-lease`" must not forbid what it recommends. */
const sparingLease = (pattern: EffectPattern): EffectPattern =>
  pattern.effect === "push" && pattern.force ? { ...pattern, lease: false } : pattern;

/** What a sentence with no "never" forbids, as it would follow one. */
function passivePhrase(text: string): string | undefined {
  const passive = words.PASSIVE_BAN.exec(text)?.groups;
  return passive ? `${passive.verb} ${passive.subject}${passive.rest}` : words.NOUN_BAN.exec(text)?.groups?.deed;
}

function effectsIn(sentence: string, paragraph: string, folder: string): Effects {
  const text = sentence.replace(words.ON_COMMITTING, "");
  const masked = withoutCode(text);
  const passive = passivePhrase(text);
  const phrases = passive
    ? [{ phrase: passive, before: "" }]
    : Array.from(masked.matchAll(words.NEGATION), ({ 0: lead, index }) => ({
        phrase: text.slice(index + lead.length),
        before: text.slice(0, index),
      }));
  const [deny, ask]: [EffectPattern[], EffectPattern[]] = [[], []];
  const isAsk = words.WITHOUT_ASKING.test(masked);
  // A condition anywhere in the sentence may limit any of its clauses; one inside its reason does not.
  const [claim = ""] = masked.split(words.REASON);
  if (words.CONDITION.test(claim.replace(words.WITHOUT_ASKING, ""))) return NO_EFFECTS;
  let understood = 0;
  for (const { phrase, before } of phrases) {
    // "Deploy with rsync, never `git push`" leaves its verb out, and forbids only that use.
    if (words.SETTING.test(before) || (before.endsWith(", ") && phrase.startsWith(" `"))) continue;
    const own = phrase.replace(words.WITHOUT_ASKING, "").replace(/^[\s:,]+/, "");
    const end = withoutCode(own).search(words.CLAUSE_END);
    const clause = end === -1 ? own : own.slice(0, end);
    if (end !== -1 && words.EXCEPTION.test(own.slice(end))) continue;
    // "Never commit:" has its objects in the list below.
    if (/^\p{L}+:$/u.test(own)) continue;
    const isGenerated = /generated|mirror|ignored/i.test(withoutCode(before));
    const { effects, isWhole } = forbiddenEffects(clause, {
      folder,
      opens: before === "",
      subject: subjectOf(before),
      isGenerated,
    });
    if (isWhole) understood++;
    const offersLease = paragraph.includes(LEASE) && !clause.includes(LEASE) && !words.LEASE_TOO.test(paragraph);
    (isAsk ? ask : deny).push(...(offersLease ? effects.map(sparingLease) : effects));
  }
  return { deny, ask, isWhole: understood > 0 && understood === phrases.length };
}

/**
 * The prohibitions and obligations of a text. `folder` is where its paths start, from the policy's folder: the
 * folder of a nested CLAUDE.md.
 */
export function directivesIn(markdown: Markdown, file: string, folder = ""): Directive[] {
  const labels = labelsIn(markdown);
  return sentencesOf(markdown).flatMap((found): Directive[] => {
    const { block, line } = found;
    const sentence = wholeText(found, folder).normalize();
    const masked = withoutCode(sentence);
    const forbids = masked.search(words.NEGATION) !== -1 || words.FORBIDS_ELSEWHERE.test(masked);
    if (!forbids && !words.OBLIGATION.test(masked)) return [];
    if (sentence.endsWith("?") || words.FORBIDDING_LABEL.test(sentence)) return [];
    const effects = forbids && !appliesSometimes(block) ? effectsIn(sentence, block.text, folder) : NO_EFFECTS;
    const kind = forbids ? "prohibition" : "obligation";
    const emphatic = words.EMPHASIS.test(masked) || words.SHOUTING.test(masked);
    return [
      { at: { file, line }, sentence, kind, emphatic, block, ...(labels.has(block) ? asLabel(effects) : effects) },
    ];
  });
}

export const mapsToEffect = ({ deny, ask }: Effects): boolean => deny.length + ask.length > 0;
